#include <marshlight/video/material.h>

namespace marsh {

Ref<Material> Material::create(const MaterialProperties& properties) {
  return {new Material(properties)};
}

}  // namespace marsh
