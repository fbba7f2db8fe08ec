#include <marshlight/io/file_system.h>
#include <marshlight/video/shader_compiler.h>

#include "core/fail.h"
#include "shader/user/user_shader.h"
#include "video/shader_programs.h"

namespace marsh {
namespace {

std::vector<ShaderBinding> pointAt(const std::vector<shader::NamedBinding>& bindings) {
  std::vector<ShaderBinding> pointers;
  pointers.reserve(bindings.size());
  for (const auto& [name, binding] : bindings) pointers.push_back({name.c_str(), binding});
  return pointers;
}

/// What one ShaderProgram points at. It cannot move.
class ProgramStorage {
 public:
  ProgramStorage(std::string name, shader::CompiledStage vertex, shader::CompiledStage fragment)
      : name_(std::move(name)), vertex_(std::move(vertex)), fragment_(std::move(fragment)) {}
  ProgramStorage(const ProgramStorage&) = delete;
  ProgramStorage& operator=(const ProgramStorage&) = delete;

  /// It has no kernels, so the software driver interprets it.
  [[nodiscard]] ShaderProgram describe() const {
    return {.name = name_.c_str(),
            .vertexGlsl = vertex_.glsl.c_str(),
            .fragmentGlsl = fragment_.glsl.c_str(),
            .uniformBlocks = blocks_,
            .textures = textures_,
            .kernels = nullptr,
            .vertexSpirv = vertex_.spirv,
            .fragmentSpirv = fragment_.spirv,
            .vertexInputs = layout_.vertexInputs};
  }

 private:
  std::string name_;
  shader::CompiledStage vertex_;
  shader::CompiledStage fragment_;
  shader::ProgramLayout layout_ = shader::findLayout(vertex_, fragment_);
  std::vector<ShaderBinding> blocks_ = pointAt(layout_.uniformBlocks);
  std::vector<ShaderBinding> textures_ = pointAt(layout_.textures);
};

struct LoadedPrograms : ShaderPrograms {
  explicit LoadedPrograms(const shader::UserShader& code)
      : ShaderPrograms{}, colorStorage(code.declared.name, code.vertex, code.fragment) {
    color = colorStorage.describe();
    if (code.facts) facts = factsStorage.emplace(code.declared.name, code.vertex, *code.facts).describe();
  }

  ProgramStorage colorStorage;
  std::optional<ProgramStorage> factsStorage;
};

Ref<Shader> compile(std::string_view name, std::string_view text, const shader::FileReader& readInclude) {
  const shader::UserShader code = shader::compileUserShader(std::string(name), text, readInclude);
  return makeRef<Shader>(code.declared, std::make_shared<LoadedPrograms>(code));
}

}  // namespace

bool canCompileShaders() {
  return true;
}

Ref<Shader> loadShader(const FileSystem& files, std::string_view path) {
  const auto read = [&](const std::string& file) {
    const std::vector<std::uint8_t> bytes = files.readFile(file);
    return std::string(bytes.begin(), bytes.end());
  };
  return compile(path, read(std::string(path)), read);
}

Ref<Shader> compileShader(std::string_view text, std::string_view name) {
  return compile(name, text, [](const std::string&) -> std::string { fail("only loadShader can include files"); });
}

}  // namespace marsh
