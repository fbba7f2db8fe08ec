#include "shader/user/glsl_compiler.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <sstream>

#include "core/fail.h"
#include "shader/user/engine_files.h"

namespace marsh::shader {
namespace {

/// glslang builds its tables of built-in functions once, which takes longer than compiling a shader.
struct GlslangTables {
  GlslangTables() { glslang::InitializeProcess(); }
  GlslangTables(const GlslangTables&) = delete;
  GlslangTables& operator=(const GlslangTables&) = delete;
  ~GlslangTables() { glslang::FinalizeProcess(); }
};

std::string_view readEngineFile(std::string_view name) {
  const auto found = std::ranges::find(getEngineFiles(), name, &EngineFile::name);
  if (found == getEngineFiles().end()) fail("the engine has no shader file {}", name);
  return found->text;
}

class EngineIncluder : public glslang::TShader::Includer {
 public:
  IncludeResult* includeLocal(const char* name, const char* /*includer*/, std::size_t /*depth*/) override {
    const std::string_view text = readEngineFile(name);
    return new IncludeResult(name, text.data(), text.size(), nullptr);
  }
  void releaseInclude(IncludeResult* result) override { delete result; }
};

/// Keeps the lines that say what is wrong, which start with their file and line.
[[noreturn]] void failWith(const std::string& log) {
  constexpr std::string_view kMark = "ERROR: ";
  std::istringstream lines(log);
  std::string message;
  for (std::string line; std::getline(lines, line);) {
    const bool sumsUp = line.find("compilation terminated") != std::string::npos ||
                        line.find("compilation errors") != std::string::npos;
    line.erase(line.find_last_not_of(' ') + 1);
    // The linker names a function on a line of its own.
    if (line.starts_with(' ') && !message.empty()) message += line.substr(line.find_first_not_of(' ') - 1);
    if (!line.starts_with(kMark) || sumsUp) continue;
    message += (message.empty() ? "" : "\n") + line.substr(kMark.size());
  }
  throw Error(message.empty() ? log : message);
}

}  // namespace

std::vector<std::uint32_t> compileToSpirv(const StageSource& source) {
  static const GlslangTables tables;
  const EShLanguage stage = source.isFragment ? EShLangFragment : EShLangVertex;
  const std::string name(source.engineFile);
  const std::string text = std::string(readEngineFile(name)) + source.code;
  const char* const texts[] = {text.c_str()};
  const char* const names[] = {name.c_str()};

  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(texts, nullptr, names, 1);
  shader.setPreamble(source.macros.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  EngineIncluder includer;
  if (!shader.parse(GetDefaultResources(), 450, false, kRules, includer)) failWith(shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(kRules)) failWith(program.getInfoLog());

  std::vector<std::uint32_t> spirv;
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  glslang::GlslangToSpv(*program.getIntermediate(stage), spirv, &options);
  return spirv;
}

}  // namespace marsh::shader
