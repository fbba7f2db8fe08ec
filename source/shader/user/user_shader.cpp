#include "shader/user/user_shader.h"

#include <algorithm>

#include "shader/spirv_lowering.h"
#include "shader/user/wrapping.h"

namespace marsh::shader {
namespace {

std::vector<NamedBinding> joinBindings(const SpirvModule& vertex, const SpirvModule& fragment,
                                       spv::StorageClass storage) {
  std::vector<NamedBinding> all = vertex.bindings(storage);
  for (NamedBinding& binding : fragment.bindings(storage)) {
    if (std::ranges::find(all, binding.name, &NamedBinding::name) == all.end()) all.push_back(std::move(binding));
  }
  return all;
}

/// Once a stage is checked, its lines would only take room and put the paths of a build into a program.
std::vector<std::uint32_t> removeLines(std::span<const std::uint32_t> words) {
  constexpr std::size_t kHeaderWords = 5;
  std::vector<std::uint32_t> kept(words.begin(), words.begin() + kHeaderWords);
  for (words = words.subspan(kHeaderWords); !words.empty();) {
    const auto instruction = words.first(words[0] >> spv::WordCountShift);
    const std::uint32_t op = words[0] & spv::OpCodeMask;
    if (op != spv::OpLine && op != spv::OpNoLine && op != spv::OpString && op != spv::OpSource) {
      kept.insert(kept.end(), instruction.begin(), instruction.end());
    }
    words = words.subspan(instruction.size());
  }
  return kept;
}

enum class Check : bool { No, Subset };

CompiledStage compileStage(const StageSource& source, Check check) {
  const std::vector<std::uint32_t> withLines = compileToSpirv(source);
  // Whatever the driver, so that a shader that works on one works on all.
  if (check == Check::Subset) lowerSpirv(SpirvModule(withLines), Slice::Whole);
  CompiledStage stage{removeLines(withLines), {}};
  stage.glsl = translateForOpenGl(stage.spirv);
  return stage;
}

/// Gives the user's names back their own spelling, and names the shader where the message has no line.
std::string tidy(std::string message, const std::string& name, const Source& source) {
  for (std::size_t at = 0; (at = message.find(kUserPrefix, at)) != std::string::npos;) {
    message.erase(at, kUserPrefix.size());
  }
  const bool hasPlace =
      std::ranges::any_of(source.getTokens(), [&](const Token& token) { return message.starts_with(token.file); });
  return hasPlace ? message : fmt::format("{}: {}", name, message);
}

}  // namespace

ProgramLayout findLayout(const CompiledStage& vertex, const CompiledStage& fragment) {
  const SpirvModule vertexModule(vertex.spirv);
  const SpirvModule fragmentModule(fragment.spirv);
  ProgramLayout layout{joinBindings(vertexModule, fragmentModule, spv::StorageClassUniform),
                       joinBindings(vertexModule, fragmentModule, spv::StorageClassUniformConstant)};
  for (const SpirvInstruction& variable : vertexModule.globals()) {
    if (variable.op != spv::OpVariable || variable.operands[0] != spv::StorageClassInput) continue;
    if (const auto location = vertexModule.findDecoration(variable.result, spv::DecorationLocation)) {
      layout.vertexInputs |= 1U << *location;
    }
  }
  return layout;
}

UserShader compileUserShader(const std::string& name, std::string_view text, const FileReader& readInclude) {
  const Source source(name, text, readInclude);
  const Declarations user = readDeclarations(source);
  const Wrapping wrapping(user);
  try {
    UserShader shader{user.declared,
                      compileStage(wrapping.makeVertex(), Check::Subset),
                      compileStage(wrapping.makeFragment(), Check::Subset),
                      {}};
    // It has the same code of the user's as the other fragment stage.
    if (user.declared.kind != ShaderKind::Effect) shader.facts = compileStage(wrapping.makeFacts(), Check::No);
    return shader;
  } catch (const Error& error) {
    throw Error(tidy(error.what(), name, source));
  }
}

}  // namespace marsh::shader
