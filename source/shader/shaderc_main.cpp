// The build's shader compiler: writes the C++ file that defines one ShaderProgram.

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "core/fail.h"
#include "shader/kernel_emitter.h"
#include "shader/spirv_lowering.h"

namespace marsh::shader {
namespace {

constexpr std::string_view kFileTemplate = R"file(// Generated from GLSL. Do not edit.
#include "software/kernel.h"
#include "video/shader_program.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "{name}.cpp"
#include <hwy/foreach_target.h>

#include "software/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {{
namespace {{
{kernels}
constexpr StageKernels kStages = {{position, vertex, fragment}};
}}
}}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace marsh::software {{
constexpr ProgramKernels kKernels = {{MARSHLIGHT_FOR_EACH_SIMD_TARGET(kStages)}};
}}

namespace marsh::shaders {{
constexpr std::initializer_list<ShaderBinding> kBlocks = {{{blocks}}};
constexpr std::initializer_list<ShaderBinding> kTextures = {{{textures}}};
constexpr std::uint32_t kVertexSpirv[] = {{{vertexSpirv}}};
constexpr std::uint32_t kFragmentSpirv[] = {{{fragmentSpirv}}};
extern constinit const ShaderProgram {name}{{
    "{name}", R"glsl({vertexGlsl})glsl", R"glsl({fragmentGlsl})glsl", kBlocks, kTextures, &software::kKernels,
    kVertexSpirv, kFragmentSpirv, {vertexInputs}}};
}}
#endif
)file";

std::string readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read {}", path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<std::uint32_t> readWords(const std::string& path) {
  const std::string bytes = readFile(path);
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  return words;
}

std::uint32_t maskInputLocations(const SpirvModule& module) {
  std::uint32_t mask = 0;
  for (const SpirvInstruction& variable : module.globals()) {
    if (variable.op != spv::OpVariable || variable.operands[0] != spv::StorageClassInput) continue;
    if (const auto location = module.findDecoration(variable.result, spv::DecorationLocation)) mask |= 1U << *location;
  }
  return mask;
}

std::string listBindings(const SpirvModule& vertex, const SpirvModule& fragment, spv::StorageClass storage) {
  std::set<std::string> entries;
  for (const SpirvModule* module : {&vertex, &fragment}) {
    for (const auto& [name, binding] : module->bindings(storage)) {
      entries.insert(fmt::format("{{\"{}\", {}}}", name, binding));
    }
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

/// Reads STEM.vert.spv, STEM.frag.spv, STEM.vert.glsl and STEM.frag.glsl, and writes STEM.cpp.
void compile(const std::string& name, const std::string& stem) {
  const std::vector<std::uint32_t> vertexWords = readWords(stem + ".vert.spv");
  const std::vector<std::uint32_t> fragmentWords = readWords(stem + ".frag.spv");
  const SpirvModule vertex(vertexWords);
  const SpirvModule fragment(fragmentWords);
  const std::string kernels = emitKernel(lowerSpirv(vertex, Slice::Position), "position") +
                              emitKernel(lowerSpirv(vertex, Slice::Whole), "vertex") +
                              emitKernel(lowerSpirv(fragment, Slice::Whole), "fragment");
  std::ofstream file(stem + ".cpp", std::ios::binary);
  file << fmt::format(kFileTemplate, fmt::arg("name", name), fmt::arg("kernels", kernels),
                      fmt::arg("blocks", listBindings(vertex, fragment, spv::StorageClassUniform)),
                      fmt::arg("textures", listBindings(vertex, fragment, spv::StorageClassUniformConstant)),
                      fmt::arg("vertexSpirv", fmt::to_string(fmt::join(vertexWords, ","))),
                      fmt::arg("fragmentSpirv", fmt::to_string(fmt::join(fragmentWords, ","))),
                      fmt::arg("vertexInputs", maskInputLocations(vertex)),
                      fmt::arg("vertexGlsl", readFile(stem + ".vert.glsl")),
                      fmt::arg("fragmentGlsl", readFile(stem + ".frag.glsl")));
  if (!file.flush()) fail("cannot write {}.cpp", stem);
}

}  // namespace
}  // namespace marsh::shader

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: marshlight_shaderc NAME STEM\n", stderr);
    return 2;
  }
  try {
    marsh::shader::compile(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shader %s: %s\n", argv[1], error.what());
    return 1;
  }
  return 0;
}
