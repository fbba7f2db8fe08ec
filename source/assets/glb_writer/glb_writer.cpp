#include "assets/glb_writer/glb_writer.h"

#include <marshlight/io/file_system.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "assets/glb_writer/animation_writer.h"
#include "assets/gltf/gltf_loader.h"
#include "assets/gltf/schema.h"
#include "assets/load_state.h"
#include "core/job_pool.h"

namespace marsh::glb {
namespace {

JsonObject describeCamera(const ModelData::Camera& camera, GlbFile& file) {
  const float opening = camera.orthographic ? camera.height : camera.fieldOfView;
  if (!(opening > 0.0f && camera.farPlane > camera.nearPlane && (camera.orthographic || camera.nearPlane > 0.0f))) {
    fail("the camera {} has a lens that is out of range", quote(camera.name));
  }
  ModelData::Camera plain = camera;
  JsonObject lens;
  if (camera.orthographic) {
    // glTF's cameras see nothing behind them.
    plain.nearPlane = std::max(camera.nearPlane, 0.0f);
    if (plain.farPlane <= 0.0f) plain.farPlane = 1.0f;
    lens.set("xmag", camera.height / 2.0f).set("ymag", camera.height / 2.0f).set("zfar", plain.farPlane);
  } else {
    lens.set("yfov", camera.fieldOfView).setUnless("zfar", camera.farPlane, std::numeric_limits<float>::infinity());
  }
  const char* const type = camera.orthographic ? "orthographic" : "perspective";
  JsonObject result;
  result.set("name", file.checkName(camera.name)).set("type", type).set(type, lens.set("znear", plain.nearPlane));
  file.setOwn(result, JsonObject().setDifferences(camera, plain));
  return result;
}

JsonObject describeLight(const ModelData::Light& light, GlbFile& file) {
  using Type = ModelData::Light::Type;
  constexpr auto kTypes = std::to_array<gltf::Word<Type>>(
      {{Type::Directional, "directional"}, {Type::Point, "point"}, {Type::Spot, "spot"}});
  /// The float nearest to a quarter turn lies above it.
  constexpr float kWidestCone = 1.5707963f;
  constexpr float kNarrowestEdge = 1e-4f;
  if (std::min({light.color.r, light.color.g, light.color.b, light.intensity, light.range}) < 0.0f) {
    fail("the light {} has a negative number", quote(light.name));
  }
  const float brightest = std::max({light.color.r, light.color.g, light.color.b, 1.0f});
  const ModelData::Light standard;
  ModelData::Light plain{.color = light.color / brightest,
                         .intensity = std::min(light.intensity * brightest, std::numeric_limits<float>::max()),
                         .range = light.type == Type::Directional ? 0.0f : light.range};
  JsonObject result;
  result.set("name", file.checkName(light.name)).set("type", findWord(kTypes, light.type));
  result.setUnless("color", plain.color, standard.color).set("intensity", plain.intensity);
  result.setUnless("range", plain.range, 0.0f);
  if (light.type == Type::Spot) {
    plain.outerConeAngle = std::clamp(light.outerConeAngle, kNarrowestEdge, kWidestCone);
    plain.innerConeAngle = std::clamp(light.innerConeAngle, 0.0f, plain.outerConeAngle - kNarrowestEdge);
    result.set("spot",
               JsonObject().set("innerConeAngle", plain.innerConeAngle).set("outerConeAngle", plain.outerConeAngle));
  }
  file.setOwn(result, JsonObject().setDifferences(light, plain));
  return result;
}

JsonObject describeSettings(const ModelData& model, GlbFile& file) {
  if (!model.settings) return {};
  const SceneSettings& settings = *model.settings;
  if (settings.activeCamera) pick(model.cameras, *settings.activeCamera, "camera");
  JsonObject result;
  result.setFields(settings).set("activeCamera", settings.activeCamera);
  if (const FloatImage& panorama = settings.environment; !panorama.pixels.empty()) {
    result.set("environment", describeGrid(file, panorama.size, panorama.pixels, "the environment"));
  }
  return result;
}

void writeSurroundings(const ModelData& model, GlbFile& file, JsonObject& root) {
  JsonList cameras;
  for (const ModelData::Camera& camera : model.cameras) cameras.add(describeCamera(camera, file));
  GlbFile::setList(root, "cameras", cameras, gltf::kShortList);

  JsonList lights;
  for (const ModelData::Light& light : model.lights) lights.add(describeLight(light, file));
  JsonObject punctual;
  GlbFile::setList(punctual, "lights", lights, gltf::kShortList);
  JsonObject extensions;
  file.extend(extensions, "KHR_lights_punctual", punctual);
  file.extend(extensions, gltf::kOwnExtension,
              JsonObject().set("version", gltf::kStoredVersion).set("settings", describeSettings(model, file)));
  root.set("extensions", extensions);
}

}  // namespace
}  // namespace marsh::glb

namespace marsh {

std::vector<std::uint8_t> writeGlb(const ModelData& model, JobPool& jobs,
                                   const std::function<void(const std::string&)>& warn, std::uint64_t maxSize) {
  glb::GlbFile file;
  glb::MaterialWriter materials(model, file);
  glb::MeshWriter meshes(file);
  glb::NodeWriter nodes(model, file, materials, meshes);

  glb::JsonObject root;
  root.set("asset", glb::JsonObject().set("version", "2.0").set("generator", "Marshlight"));
  glb::writeSurroundings(model, file, root);
  nodes.write(root);
  glb::writeAnimations(model, nodes, file, root);
  meshes.finish(root);
  materials.finish(root, jobs);
  std::vector<std::uint8_t> bytes = file.finish(std::move(root), maxSize);
  for (const std::string& warning : file.getWarnings()) {
    if (warn) warn(warning);
  }
  return bytes;
}

void checkLoadsAgain(std::vector<std::uint8_t>& file, JobPool& jobs, const std::function<void(ModelData)>& use) try {
  constexpr std::string_view kName = "saved.glb";
  FileSystem files;
  // A file may be large, so the copy that the loader reads takes its place.
  files.addMemoryFile(kName, std::move(file));
  LoadState state(files, kName, jobs, {});
  LoadContext context(state);
  ModelData model = gltf::loadWithBlankImages(context);
  file = std::move(state.modelFile);
  if (use) use(std::move(model));
} catch (const Error& error) {
  fail("the file would not load: {}", error.what());
}

std::vector<std::uint8_t> encodeGlb(const ModelData& model, const GlbOptions& options) try {
  JobPool jobs(options.threads);
  std::vector<std::uint8_t> file = writeGlb(model, jobs, options.onWarning);
  checkLoadsAgain(file, jobs);
  return file;
} catch (const Error& error) {
  fail("encodeGlb: {}", error.what());
} catch (const std::bad_alloc&) {
  fail("encodeGlb: there is not enough memory");
}

}  // namespace marsh
