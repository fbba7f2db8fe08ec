#pragma once

#include <marshlight/shader/shader_interface.h>

#include "shader/user/outline.h"

namespace marsh::shader {

struct Variable {
  std::string_view type;
  std::string_view name;
  /// Empty unless it is an array.
  std::string_view length{};
};

/// A user's shader, split into what the engine must declare for it and the code that stays as it is.
struct Declarations {
  ShaderInterface declared;
  std::vector<Variable> parameters;
  std::vector<Variable> attributes;
  std::vector<Variable> varyings;
  /// Of those three and the textures.
  Names names;
  /// Which of "vertex", "surface" and "effect" it defines.
  Names entries;
  std::vector<Item> code;
};

/// The result points into `source`.
Declarations readDeclarations(const Source& source);

}  // namespace marsh::shader
