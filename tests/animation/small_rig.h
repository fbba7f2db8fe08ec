#pragma once

#include <marshlight/assets/model_data.h>

namespace marsh::test {

/// A square from -1 to 1, whose top follows the joint "tip", a child of "root". Its morph target "wide" moves the right
/// side by 1. The clips last 2 s. "slide" takes the root to x = 8, "lift" the tip to y = 4, and "grow" the weight to 1.
inline ModelData makeSmallRig() {
  MeshData mesh{.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                .normals = std::vector<glm::vec3>(4, {0, 0, 1}),
                .indices = {0, 1, 2, 0, 2, 3},
                .joints = {{0, 0, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 0}, {1, 0, 0, 0}},
                .jointWeights = std::vector<glm::vec4>(4, {1, 0, 0, 0}),
                .morphTargets = {{.name = "wide", .positions = {{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 0, 0}}}}};
  using Property = ModelData::Channel::Property;
  const auto makeClip = [](const char* name, std::size_t node, Property property, std::vector<float> values) {
    return ModelData::Animation{
        .name = name, .channels = {{.node = node, .property = property, .times = {0, 2}, .values = std::move(values)}}};
  };
  return {.meshes = {std::move(mesh)},
          .materials = {{.properties = {.shading = Shading::Lambert}}},
          .nodes = {{.name = "root"},
                    {.name = "tip", .parent = 0},
                    {.name = "body", .parts = {ModelData::Part{}}, .skin = 0}},
          .animations = {makeClip("slide", 0, Property::Position, {0, 0, 0, 8, 0, 0}),
                         makeClip("lift", 1, Property::Position, {0, 0, 0, 0, 4, 0}),
                         makeClip("grow", 2, Property::MorphWeights, {0, 1})},
          .skins = {{.joints = {0, 1}}}};
}

}  // namespace marsh::test
