#include "assets/gltf/gltf_loader.h"

#include <algorithm>
#include <numbers>

#include "assets/gltf/document.h"
#include "assets/gltf/hierarchy.h"
#include "assets/gltf/meshes.h"
#include "core/fail.h"
#include "core/job_pool.h"

namespace marsh::gltf {
namespace {

/// The specification only advises against half a turn or more, which no picture can show.
constexpr double kWidestFieldOfView = std::numbers::pi * 179.0 / 180.0;

ModelData::Camera readCamera(const tinygltf::Camera& source, std::size_t index) {
  ModelData::Camera camera{.name = source.name, .orthographic = source.type == "orthographic"};
  if (camera.orthographic) {
    camera.height = 2.0f * static_cast<float>(std::abs(source.orthographic.ymag));
    camera.nearPlane = static_cast<float>(source.orthographic.znear);
    camera.farPlane = static_cast<float>(source.orthographic.zfar);
    if (camera.height == 0.0f || std::isinf(camera.height)) fail("cameras[{}] needs a finite ymag other than 0", index);
  } else {
    camera.fieldOfView = static_cast<float>(std::min(source.perspective.yfov, kWidestFieldOfView));
    camera.nearPlane = static_cast<float>(source.perspective.znear);
    const auto farPlane = static_cast<float>(source.perspective.zfar);
    camera.farPlane = farPlane == 0.0f ? std::numeric_limits<float>::infinity() : farPlane;
    if (camera.fieldOfView <= 0.0f || camera.nearPlane <= 0.0f)
      fail("cameras[{}] needs a yfov and a znear above 0", index);
  }
  if (camera.farPlane <= camera.nearPlane) fail("cameras[{}] needs a zfar above its znear", index);
  return camera;
}

std::vector<ModelData::Animation> readAnimations(const Document& document) {
  std::map<int, float> lastTimes;
  std::vector<ModelData::Animation> animations;
  for (const tinygltf::Animation& source : document.model.animations) {
    float duration = 0.0f;
    for (const tinygltf::AnimationSampler& sampler : source.samplers) {
      const auto [last, isNew] = lastTimes.try_emplace(sampler.input, 0.0f);
      if (isNew) {
        const Accessor times(document, sampler.input, "animation times");
        for (const float time : times.read<float>(times.selectAll())) last->second = std::max(last->second, time);
      }
      duration = std::max(duration, last->second);
    }
    animations.push_back({source.name, duration});
  }
  return animations;
}

void attachMeshes(const Document& document, Hierarchy& hierarchy, MeshReader& meshes) {
  for (std::size_t node = 0; node < hierarchy.sources.size(); ++node) {
    if (hierarchy.sources[node] < 0) continue;
    const tinygltf::Node& source = document.model.nodes[hierarchy.sources[node]];
    if (source.mesh < 0) continue;
    const MeshReader::Parts& parts = meshes.add(source.mesh, source.skin, source.weights);
    std::vector<ModelData::Part>& own = hierarchy.nodes[node].parts;
    own = parts.rigid;
    // Only its joints place a skinned mesh, so it cannot stay under a node that has been moved.
    if (hierarchy.world[hierarchy.sources[node]] == glm::mat4(1.0f)) {
      own.insert(own.end(), parts.skinned.begin(), parts.skinned.end());
    } else if (!parts.skinned.empty()) {
      hierarchy.nodes.push_back({.name = source.name, .parts = parts.skinned});
    }
  }
  if (!document.model.nodes.empty() || !document.model.scenes.empty()) return;
  // A file of meshes alone is shown too.
  for (int mesh = 0; mesh < std::ssize(document.model.meshes); ++mesh) {
    hierarchy.nodes.push_back({.parts = meshes.add(mesh, -1, {}).rigid});
  }
}

}  // namespace

ModelData load(LoadContext& context, JobPool& jobs) {
  const Document document(context);
  ModelData model;
  for (const tinygltf::Camera& camera : document.model.cameras) {
    model.cameras.push_back(readCamera(camera, model.cameras.size()));
  }
  model.animations = readAnimations(document);

  Hierarchy hierarchy = readHierarchy(document);
  TextureReader textures(document, model.textures);
  MaterialReader materials(document, textures, model.materials);
  MeshReader meshes(document, materials, hierarchy.world);
  attachMeshes(document, hierarchy, meshes);
  model.nodes = std::move(hierarchy.nodes);

  // Images come first, since the longest jobs should start earliest.
  const std::size_t textureCount = model.textures.size();
  model.meshes.resize(meshes.getMeshCount());
  jobs.forEach(textureCount + model.meshes.size(), [&](std::size_t job, int /*thread*/) {
    if (job < textureCount) {
      textures.decode(job);
    } else {
      model.meshes[job - textureCount] = meshes.read(job - textureCount);
    }
  });
  return model;
}

}  // namespace marsh::gltf
