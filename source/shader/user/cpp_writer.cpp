#include "shader/user/cpp_writer.h"

#include <fmt/format.h>

#include "shader/kernel_emitter.h"
#include "shader/spirv_lowering.h"

namespace marsh::shader {
namespace {

constexpr std::string_view kFileTemplate = R"file(// Generated from GLSL. Do not edit.
{includes}
#include "software/kernel.h"
#include "video/shader_programs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "{file}"
#include <hwy/foreach_target.h>

#include "software/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {{
namespace {{
{kernels}
}}
}}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace marsh::software {{
{data}
}}
{definition}
#endif
)file";

constexpr std::string_view kStageTemplate = R"file(constexpr std::uint32_t {name}Spirv[] = {{{spirv}}};
constexpr char {name}Glsl[] = R"glsl({glsl})glsl";
)file";

constexpr std::string_view kProgramTemplate = R"file(
constexpr ProgramKernels {name}Kernels = {{MARSHLIGHT_FOR_EACH_SIMD_TARGET({name}Stages)}};
constexpr std::initializer_list<ShaderBinding> {name}Blocks = {{{blocks}}};
constexpr std::initializer_list<ShaderBinding> {name}Textures = {{{textures}}};
constexpr ShaderProgram {name}Program{{{title}, vertexGlsl, {name}Glsl, {name}Blocks, {name}Textures, &{name}Kernels,
                                       vertexSpirv, {name}Spirv, {vertexInputs}}};
)file";

constexpr std::string_view kFunctionTemplate = R"file(
marsh::Ref<marsh::Shader> {function}() {{
  using namespace marsh;
  static constexpr ShaderPrograms kPrograms{{software::fragmentProgram, {facts}}};
  // The pointer owns nothing.
  return makeRef<Shader>(ShaderInterface{{{name}, ShaderKind({kind}), {{{parameters}}}, {{{textures}}}, {{{attributes}}}, {{{defaults}}}}},
                         std::shared_ptr<const ShaderPrograms>(std::shared_ptr<void>(), &kPrograms));
}}
)file";

std::string quote(std::string_view text) {
  return fmt::format("R\"text({})text\"", text);
}

template <class List, class Write>
std::string writeList(const List& list, const Write& write) {
  std::string text;
  for (const auto& element : list) text += write(element) + ", ";
  return text;
}

std::string writeBindings(const std::vector<NamedBinding>& bindings) {
  return writeList(bindings, [](const auto& each) { return fmt::format("{{\"{}\", {}}}", each.name, each.binding); });
}

std::string inNamespace(std::string_view space, const std::string& code) {
  return space.empty() ? code : fmt::format("namespace {} {{\n{}}}\n", space, code);
}

/// Programs that share a vertex stage.
class FileWriter {
 public:
  FileWriter(std::string_view title, const CompiledStage& vertex) : title_(quote(title)), vertex_(vertex) {
    kernels_ = emitKernel(lowerSpirv(SpirvModule(vertex.spirv), Slice::Position), "position");
    addStage("vertex", vertex);
  }

  /// Defines marsh::software::`name`Program.
  void addProgram(std::string_view name, const CompiledStage& fragment) {
    addStage(name, fragment);
    kernels_ += fmt::format("constexpr StageKernels {0}Stages = {{position, vertex, {0}}};\n", name);
    const ProgramLayout layout = findLayout(vertex_, fragment);
    data_ += fmt::format(kProgramTemplate, fmt::arg("name", name), fmt::arg("title", title_),
                         fmt::arg("blocks", writeBindings(layout.uniformBlocks)),
                         fmt::arg("textures", writeBindings(layout.textures)),
                         fmt::arg("vertexInputs", layout.vertexInputs));
  }

  [[nodiscard]] std::string finish(std::string_view file, std::string_view includes,
                                   std::string_view definition) const {
    return fmt::format(kFileTemplate, fmt::arg("file", file), fmt::arg("includes", includes),
                       fmt::arg("kernels", kernels_), fmt::arg("data", data_), fmt::arg("definition", definition));
  }

 private:
  void addStage(std::string_view name, const CompiledStage& stage) {
    kernels_ += emitKernel(lowerSpirv(SpirvModule(stage.spirv), Slice::Whole), name);
    data_ += fmt::format(kStageTemplate, fmt::arg("name", name), fmt::arg("glsl", stage.glsl),
                         fmt::arg("spirv", fmt::to_string(fmt::join(stage.spirv, ","))));
  }

  std::string title_;
  const CompiledStage& vertex_;
  std::string kernels_;
  std::string data_;
};

}  // namespace

std::string writeBuiltInProgram(std::string_view file, std::string_view name, const CompiledStage& vertex,
                                const CompiledStage& fragment) {
  FileWriter writer(name, vertex);
  writer.addProgram("fragment", fragment);
  const std::string definition =
      fmt::format("extern constinit const ShaderProgram {} = software::fragmentProgram;\n", name);
  return writer.finish(file, "", inNamespace("marsh::shaders", definition));
}

std::string writeShaderHeader(std::string_view space, std::string_view function) {
  return "// Generated from GLSL. Do not edit.\n#pragma once\n\n#include <marshlight/video/shader.h>\n\n" +
         inNamespace(space, fmt::format("marsh::Ref<marsh::Shader> {}();\n", function));
}

std::string writeShaderSource(std::string_view file, std::string_view space, std::string_view function,
                              const UserShader& shader) {
  const ShaderInterface& declared = shader.declared;
  FileWriter writer(declared.name, shader.vertex);
  writer.addProgram("fragment", shader.fragment);
  if (shader.facts) writer.addProgram("facts", *shader.facts);

  const auto writeParameter = [](const ShaderParameter& parameter) {
    return fmt::format("{{\"{}\", ParameterType({}), {}, {}, {}}}", parameter.name, static_cast<int>(parameter.type),
                       parameter.elementCount, parameter.offset, parameter.stride);
  };
  const auto writeTexture = [](const ShaderTexture& each) {
    return fmt::format("{{\"{}\", {}}}", each.name, each.isData);
  };
  const std::string definition =
      fmt::format(kFunctionTemplate, fmt::arg("function", function),
                  fmt::arg("facts", shader.facts ? "software::factsProgram" : "{}"),
                  fmt::arg("name", quote(declared.name)), fmt::arg("kind", static_cast<int>(declared.kind)),
                  fmt::arg("parameters", writeList(declared.parameters, writeParameter)),
                  fmt::arg("textures", writeList(declared.textures, writeTexture)),
                  fmt::arg("attributes", writeList(declared.attributes, quote)),
                  fmt::arg("defaults", fmt::to_string(fmt::join(declared.defaults, ","))));
  return writer.finish(file, "#include <marshlight/video/shader.h>\n", inNamespace(space, definition));
}

}  // namespace marsh::shader
