#pragma once

#include <marshlight/assets/material_properties.h>
#include <marshlight/shader/shader_interface.h>
#include <marshlight/video/texture.h>

#include <memory>
#include <span>
#include <variant>

namespace marsh {

struct ShaderPrograms;

/// GLSL of your own that runs on every driver: a surface for a `Material`, or a `PostEffect`. Get one from the CMake
/// function `marshlight_compile_shaders`, or from `loadShader`. It never changes. See docs/shaders.md.
class Shader : public Resource {
 public:
  /// For the shader compiler and the code that it writes.
  Shader(ShaderInterface declared, std::shared_ptr<const ShaderPrograms> programs)
      : interface_(std::move(declared)), programs_(std::move(programs)) {}

  [[nodiscard]] const ShaderInterface& getInterface() const { return interface_; }

 private:
  friend class ResourceCache;

  ShaderInterface interface_;
  std::shared_ptr<const ShaderPrograms> programs_;
};

/// The value of a shader's parameter. A `float` takes an `int` too.
using ShaderValue = std::variant<bool, int, double, glm::vec2, glm::vec3, glm::vec4, glm::mat4>;

/// A shader with values for its parameters and textures. A draw takes the values that they have at the call.
/// A name, type or element that the shader does not declare throws `Error`, and so does a number that is not finite.
class ShaderInputs {
 public:
  struct BoundTexture {
    Ref<Texture> texture{};
    Sampler sampler{};
  };

  [[nodiscard]] const Ref<Shader>& getShader() const { return shader_; }

  /// `element` is the index into an array.
  void setParameter(std::string_view name, const ShaderValue& value, std::size_t element = 0);
  [[nodiscard]] ShaderValue getParameter(std::string_view name, std::size_t element = 0) const;
  /// A null texture, which is the default, reads as white.
  void setTexture(std::string_view name, Ref<Texture> texture, const Sampler& sampler = {});

  /// The values, laid out as `ShaderInterface::defaults`.
  [[nodiscard]] std::span<const std::uint32_t> getParameterWords() const { return words_; }
  /// In step with `ShaderInterface::textures`.
  [[nodiscard]] std::span<const BoundTexture> getShaderTextures() const { return textures_; }

 protected:
  ShaderInputs() = default;

  /// Keeps the values and textures that `shader` declares alike, and gives the others their defaults.
  void changeShader(Ref<Shader> shader);

 private:
  [[nodiscard]] const ShaderInterface& getInterface(const char* call, std::string_view name) const;
  [[nodiscard]] const ShaderParameter& getDeclared(const char* call, std::string_view name, std::size_t element) const;

  Ref<Shader> shader_;
  std::vector<std::uint32_t> words_;
  std::vector<BoundTexture> textures_;
};

}  // namespace marsh
