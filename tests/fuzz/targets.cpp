#include "fuzz/targets.h"

#include <fmt/core.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/core/logger.h>
#include <marshlight/io/file_system.h>

#include <array>

#include "assets/image_decoder.h"
#include "assets/model_loader.h"
#include "core/job_pool.h"
#include "shader/spirv_lowering.h"

namespace marsh::fuzz {
namespace {

/// Far below the engine's limits, since the time that a large result takes finds nothing.
constexpr std::size_t kMaxArea = 1 << 18;
constexpr std::uint64_t kBaseLimit = 4 << 20;

/// Puts the bytes at `path` among the files of surroundings/, and loads the model at `opened`.
void load(std::string_view path, ByteSpan bytes, std::string_view opened, const ModelUse& use) {
  FileSystem files;
  files.mountFolder(MARSHLIGHT_FUZZ_FOLDER "/surroundings");
  files.addMemoryFile(path, {bytes.begin(), bytes.end()});
  JobPool jobs(1);
  Logger logger(LogLevel::None);
  use(loadModelData(files, opened, jobs, logger, {.baseGeometryLimit = kBaseLimit, .baseImageLimit = kBaseLimit}));
}

void runModel(std::string_view name, ByteSpan bytes, const ModelUse& use) {
  const std::string path = fmt::format("fuzz.{}", name);
  load(path, bytes, path, use);
}

void runMaterialLibrary(std::string_view /*name*/, ByteSpan bytes, const ModelUse& use) {
  load("fuzz.mtl", bytes, "uses_mtl.obj", use);
}

void runShaderScript(std::string_view /*name*/, ByteSpan bytes, const ModelUse& use) {
  load("scripts/fuzz.shader", bytes, "uses_shader.bsp", use);
}

void runPlayerFile(std::string_view name, ByteSpan bytes, const ModelUse& use) {
  load(name == "cfg" ? "player/animation.cfg" : "player/lower_default.skin", bytes, "player/lower.md3", use);
}

void runImage(std::string_view name, ByteSpan bytes, const ModelUse& /*use*/) {
  if (readImageSize(bytes, name).getArea() <= kMaxArea) decodeImage(bytes, name);
}

void runFloatImage(std::string_view name, ByteSpan bytes, const ModelUse& /*use*/) {
  if (!isImage(bytes) || readImageSize(bytes, name).getArea() <= kMaxArea) decodeFloatImage(bytes, name);
}

void runSpirv(std::string_view /*name*/, ByteSpan bytes, const ModelUse& /*use*/) {
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = readLittleEndian<std::uint32_t>(&bytes[i * 4]);
  const shader::SpirvModule module(words);
  shader::lowerSpirv(module, shader::Slice::Whole);
  shader::lowerSpirv(module, shader::Slice::Position, 0);
}

}  // namespace

std::span<const Target> getTargets() {
  static constexpr auto kTargets = std::to_array<Target>({
      {"zip", runArchive},         {"tar", runArchive},    {"pak", runArchive},         {"bmp", runImage},
      {"tga", runImage},           {"pcx", runImage},      {"dds", runImage},           {"hdr", runFloatImage},
      {"gltf", runModel},          {"obj", runModel},      {"mtl", runMaterialLibrary}, {"stl", runModel},
      {"ply", runModel},           {"md2", runModel},      {"md3", runModel},           {"bsp", runModel},
      {"shader", runShaderScript}, {"irrmesh", runModel},  {"irr", runModel},           {"importer", runImporterAnswer},
      {"spirv", runSpirv},         {"cfg", runPlayerFile}, {"skin", runPlayerFile},
  });
  return kTargets;
}

}  // namespace marsh::fuzz
