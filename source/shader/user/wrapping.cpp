#include "shader/user/wrapping.h"

#include <algorithm>

#include "shader/user/engine_files.h"
#include "shaders/user_interface.h"

namespace marsh::shader {
namespace {

/// The names in the engine's GLSL that a user's code is not meant to see.
Names findPrivateNames() {
  Names names;
  for (const EngineFile& file : getEngineFiles()) {
    if (file.name == "user_inputs.glsl") continue;
    std::vector<Token> tokens = tokenize(file.name, file.text);
    if (file.name.ends_with(".h")) {
      // Leaves out the C++, which is all that such a file has under a condition.
      bool isCpp = false;
      std::erase_if(tokens, [&](const Token& token) {
        if (token.inDirective && (token == "ifdef" || token == "endif")) isCpp = token == "ifdef";
        return isCpp || token.inDirective;
      });
    }
    names.merge(findGlobalNames(outline(tokens)));
  }
  for (const std::string_view shared : {"Surface", "Vertex", "saturate"}) names.erase(shared);
  return names;
}

/// Whether the token is a member, where it is read or where a struct declares it.
bool isMember(Tokens item, std::size_t index) {
  if (index > 0 && item[index - 1] == ".") return true;
  if (item[0] != "struct" || index == 0 || index + 1 == item.size() || item[index - 1] == "}") return false;
  const Token& next = item[index + 1];
  return next == ";" || next == "," || (next == "[" && item[index - 1] != "{" && item[index - 1] != ";");
}

/// Writes tokens on the lines that they came from, so that errors name those.
class LineWriter {
 public:
  void write(const Token& token, std::string_view prefix) {
    const bool startsLine = !last_ || token.file != last_->file || token.line != last_->line || token.startsDirective ||
                            token.inDirective != last_->inDirective;
    // After a directive too, since an #if may have hidden the last #line.
    if (!last_ || token.file != last_->file || token.line < last_->line || (startsLine && last_->inDirective)) {
      std::string file(token.file);
      std::ranges::replace_if(file, [](char letter) { return letter == '"' || letter == '\n'; }, '?');
      std::ranges::replace(file, '\\', '/');
      text_ += fmt::format("\n#line {} \"{}\"\n", token.line, file);
    } else {
      text_.append(static_cast<std::size_t>(token.line - last_->line), '\n');
    }
    if (token.followsSpace) text_ += ' ';
    text_.append(prefix).append(token.text);
    last_ = &token;
  }

  [[nodiscard]] std::string finish() const { return text_ + '\n'; }

 private:
  std::string text_;
  const Token* last_ = nullptr;
};

}  // namespace

Wrapping::Wrapping(const Declarations& user) : user_(user), prefixed_(findPrivateNames()) {
  prefixed_.insert(user.names.begin(), user.names.end());
  prefixed_.insert(user.entries.begin(), user.entries.end());
}

StageSource Wrapping::makeVertex() const {
  if (user_.declared.kind == ShaderKind::Effect) return {false, defineMacros(false), "screen.vert", {}};
  return {false, defineMacros(false), "user_surface.vert", writeCode("vertex")};
}

StageSource Wrapping::makeFragment() const {
  if (user_.declared.kind == ShaderKind::Effect)
    return {true, defineMacros(true), "user_effect.frag", writeCode("effect")};
  return {true, defineMacros(true), "user_surface.frag", writeCode("surface")};
}

StageSource Wrapping::makeFacts() const {
  StageSource source = makeFragment();
  source.macros += "#define USER_FACTS\n";
  return source;
}

bool Wrapping::touchesVertexColor() const {
  return std::ranges::any_of(keepReachable(user_.code, "vertex"), [](const Item& item) {
    return std::ranges::adjacent_find(item.tokens, [](const Token& first, const Token& second) {
             return (first == "." && second == "color") || (first == "Vertex" && second == "(");
           }) != item.tokens.end();
  });
}

std::string Wrapping::defineMacros(bool isFragment) const {
  std::string parameters;
  for (const auto& [type, name, length] : user_.parameters) {
    parameters +=
        fmt::format("{} {}{}{}; ", type, kUserPrefix, name, length.empty() ? "" : fmt::format("[{}]", length));
  }
  std::string variables;
  for (int slot = shaders::kFirstUserSlot; const ShaderTexture& texture : user_.declared.textures) {
    variables +=
        fmt::format("layout(set = 1, binding = {}) uniform sampler2D {}{}; ", slot++, kUserPrefix, texture.name);
  }
  std::string clearing;
  for (int location = shaders::kFirstUserVarying; const Variable& varying : user_.varyings) {
    variables +=
        fmt::format("layout(location = {}) VARYING {} {}{}; ", location++, varying.type, kUserPrefix, varying.name);
    clearing += fmt::format("{}{} = {}(0.0); ", kUserPrefix, varying.name, varying.type);
  }
  for (std::size_t index = 0; !isFragment && index < user_.attributes.size(); ++index) {
    variables += fmt::format("{0} {1}{2} = {0}(readCustomAttribute({3})); ", user_.attributes[index].type, kUserPrefix,
                             user_.attributes[index].name, index);
  }

  std::string macros = fmt::format("#define USER_PARAMETERS {}\n#define USER_VARIABLES {}\n#define USER_CLEARING {}\n",
                                   parameters, variables, clearing);
  if (user_.entries.contains(isFragment ? "surface" : "vertex")) macros += "#define USER_FUNCTION\n";
  if (touchesVertexColor()) macros += "#define USER_COLORS\n";
  if (user_.declared.kind == ShaderKind::Pbr) macros += "#define USER_PBR\n";
  if (user_.declared.kind == ShaderKind::Classic) macros += "#define USER_CLASSIC\n";
  return macros;
}

std::string Wrapping::writeCode(std::string_view entry) const {
  LineWriter writer;
  for (const Item& item : keepReachable(user_.code, entry)) {
    for (std::size_t index = 0; index < item.tokens.size(); ++index) {
      const Token& token = item.tokens[index];
      const bool isCommand = index > 0 && item.tokens[index - 1].startsDirective;
      writer.write(token,
                   prefixed_.contains(token.text) && !isCommand && !isMember(item.tokens, index) ? kUserPrefix : "");
    }
  }
  return writer.finish();
}

}  // namespace marsh::shader
