#pragma once

#include "shader/user/declarations.h"
#include "shader/user/glsl_compiler.h"

namespace marsh::shader {

/// Goes before a user's names wherever they could clash with the engine's.
inline constexpr std::string_view kUserPrefix = "mlUser_";

/// Joins a user's code to the engine's, as whole shader stages.
class Wrapping {
 public:
  explicit Wrapping(const Declarations& user);

  [[nodiscard]] StageSource makeVertex() const;
  [[nodiscard]] StageSource makeFragment() const;
  /// The fragment stage for shadow maps and surface images.
  [[nodiscard]] StageSource makeFacts() const;

 private:
  [[nodiscard]] std::string defineMacros(bool isFragment) const;
  [[nodiscard]] std::string writeCode(std::string_view entry) const;
  [[nodiscard]] bool touchesVertexColor() const;

  const Declarations& user_;
  Names prefixed_;
};

}  // namespace marsh::shader
