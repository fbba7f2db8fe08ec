#include <marshlight/assets/scene_settings.h>

#include "core/fail.h"
#include "scene/scene_state.h"

namespace marsh {

Ref<ModelNode> SceneManager::loadScene(std::string_view path) {
  Ref<ModelNode> model = addModel(path);
  if (const SceneSettings* settings = model->getSettings()) {
    setAmbientLight(settings->ambientLight);
    setEnvironmentIntensity(settings->environmentIntensity);
    setFog(settings->fog);
    if (settings->activeCamera) setActiveCamera(model->getCameras().at(*settings->activeCamera));
  }
  return model;
}

}  // namespace marsh
