#include <marshlight/video/material.h>
#include <marshlight/video/post_effect.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cstring>

#include "core/fail.h"
#include "core/finite.h"

namespace marsh {
namespace {

template <class Declared>
const Declared* findByName(const std::vector<Declared>& list, std::string_view name) {
  const auto found = std::ranges::find(list, name, &Declared::name);
  return found == list.end() ? nullptr : &*found;
}

template <class Declared>
std::string listNames(const std::vector<Declared>& list) {
  std::string names;
  for (const Declared& declared : list) names += (names.empty() ? "" : ", ") + declared.name;
  return names.empty() ? "none" : names;
}

// Each stores nothing and returns false for what is not finite.
bool store(int value, std::uint32_t* words) {
  *words = static_cast<std::uint32_t>(value);
  return true;
}

bool store(bool value, std::uint32_t* words) {
  return store(value ? 1 : 0, words);
}

bool store(double value, std::uint32_t* words) {
  if (!(std::abs(value) <= FLT_MAX)) return false;
  *words = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return true;
}

template <class Floats>
bool store(const Floats& value, std::uint32_t* words) {
  if (!isFinite(value)) return false;
  std::memcpy(words, &value, sizeof value);
  return true;
}

template <class T>
T load(const std::uint32_t* words) {
  std::array<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)> bits{};
  std::copy_n(words, bits.size(), bits.begin());
  return std::bit_cast<T>(bits);
}

ShaderValue load(ParameterType type, const std::uint32_t* words) {
  switch (type) {
    case ParameterType::Boolean:
      return *words != 0;
    case ParameterType::Int:
      return load<int>(words);
    case ParameterType::Float:
      return load<float>(words);
    case ParameterType::Vec2:
      return load<glm::vec2>(words);
    case ParameterType::Vec3:
      return load<glm::vec3>(words);
    case ParameterType::Vec4:
      return load<glm::vec4>(words);
    case ParameterType::Mat4:
      break;
  }
  return load<glm::mat4>(words);
}

}  // namespace

const ShaderInterface& ShaderInputs::getInterface(const char* call, std::string_view name) const {
  if (!shader_) fail("{}: there is no shader to have \"{}\"; call setShader first", call, name);
  return shader_->getInterface();
}

const ShaderParameter& ShaderInputs::getDeclared(const char* call, std::string_view name, std::size_t element) const {
  const ShaderInterface& declared = getInterface(call, name);
  const ShaderParameter* parameter = findByName(declared.parameters, name);
  if (!parameter) {
    fail("{}: {} has no parameter \"{}\"; it has {}", call, declared.name, name, listNames(declared.parameters));
  }
  if (element >= parameter->elementCount) {
    fail("{}: \"{}\" of {} has no element {}; it has {}", call, name, declared.name, element, parameter->elementCount);
  }
  return *parameter;
}

void ShaderInputs::setParameter(std::string_view name, const ShaderValue& value, std::size_t element) {
  const ShaderParameter& parameter = getDeclared("setParameter", name, element);
  // ShaderValue lists the types in the same order.
  const auto type = static_cast<ParameterType>(value.index());
  if (type == ParameterType::Int && parameter.type == ParameterType::Float) {
    setParameter(name, static_cast<double>(std::get<int>(value)), element);
    return;
  }
  if (type != parameter.type) {
    fail("setParameter: \"{}\" of {} has the type {}, not {}", name, shader_->getInterface().name,
         toString(parameter.type), toString(type));
  }
  std::uint32_t* const words = &words_[parameter.offset + element * parameter.stride];
  if (!std::visit([words](const auto& typed) { return store(typed, words); }, value)) {
    fail("setParameter: the value for \"{}\" is not finite", name);
  }
}

ShaderValue ShaderInputs::getParameter(std::string_view name, std::size_t element) const {
  const ShaderParameter& parameter = getDeclared("getParameter", name, element);
  return load(parameter.type, &words_[parameter.offset + element * parameter.stride]);
}

void ShaderInputs::setTexture(std::string_view name, Ref<Texture> texture, const Sampler& sampler) {
  const ShaderInterface& declared = getInterface("setTexture", name);
  const ShaderTexture* found = findByName(declared.textures, name);
  if (!found)
    fail("setTexture: {} has no texture \"{}\"; it has {}", declared.name, name, listNames(declared.textures));
  textures_[static_cast<std::size_t>(found - declared.textures.data())] = {std::move(texture), sampler};
}

void ShaderInputs::changeShader(Ref<Shader> shader) {
  const ShaderInputs old = std::exchange(*this, ShaderInputs());
  shader_ = std::move(shader);
  if (!shader_) return;
  const ShaderInterface& declared = shader_->getInterface();
  words_ = declared.defaults;
  textures_.resize(declared.textures.size());
  if (!old.shader_) return;

  const ShaderInterface& before = old.shader_->getInterface();
  for (const ShaderParameter& parameter : before.parameters) {
    const ShaderParameter* now = findByName(declared.parameters, parameter.name);
    if (!now || now->type != parameter.type) continue;
    for (std::size_t element = 0; element < std::min(now->elementCount, parameter.elementCount); ++element) {
      // One that was left at its default takes the new default, as someone who edits the shader expects.
      const ShaderValue value = old.getParameter(parameter.name, element);
      if (value != load(parameter.type, &before.defaults[parameter.offset + element * parameter.stride])) {
        setParameter(parameter.name, value, element);
      }
    }
  }
  for (std::size_t index = 0; index < before.textures.size(); ++index) {
    const std::string& name = before.textures[index].name;
    if (findByName(declared.textures, name))
      setTexture(name, old.textures_[index].texture, old.textures_[index].sampler);
  }
}

void Material::setShader(Ref<Shader> shader) {
  if (shader && shader->getInterface().kind == ShaderKind::Effect) {
    fail("setShader: {} is a post effect, and a material needs a surface shader", shader->getInterface().name);
  }
  changeShader(std::move(shader));
}

Ref<PostEffect> PostEffect::create(Ref<Shader> shader) {
  Ref<PostEffect> effect(new PostEffect);
  effect->setShader(std::move(shader));
  return effect;
}

void PostEffect::setShader(Ref<Shader> shader) {
  if (!shader) fail("PostEffect: the shader is null");
  if (shader->getInterface().kind != ShaderKind::Effect) {
    fail("PostEffect: {} is a surface shader; it has no function \"effect\"", shader->getInterface().name);
  }
  changeShader(std::move(shader));
}

}  // namespace marsh
