#pragma once

#include <marshlight/assets/model_data.h>

#include <map>

#include "assets/finite.h"
#include "assets/load_context.h"
#include "core/byte_reader.h"
#include "core/fail.h"

// Blitz3D's format. assimp drops its vertex colours, second textures and the brush of a mesh, so it is read here.
namespace marsh::imported {

ModelData loadB3d(LoadContext& context);

/// Up to and with a zero.
std::string readB3dText(ByteReader& chunk);

/// A float, or a vector of them.
template <class T>
T readB3dFloats(ByteReader& chunk) {
  const auto value = chunk.read<T>();
  if (!areFinite(std::span(&value, 1))) fail("it holds a number that is not finite");
  return value;
}

/// The same for what does not shape the model. If it is not finite, that gives a warning and `standIn`.
template <class T>
T readB3dFloatsOr(ByteReader& chunk, const T& standIn, LoadContext& context) {
  const auto value = chunk.read<T>();
  if (areFinite(std::span(&value, 1))) return value;
  context.warn("normals, texture coordinates or colours that are not finite were replaced");
  return standIn;
}

/// The textures and brushes of a file, and the materials made from those that it uses.
class B3dBrushes {
 public:
  struct Texture {
    std::string file{};
    std::uint32_t flags = 0;
    std::uint32_t blend = 0;
    TextureTransform transform{};
  };

  struct Brush {
    std::string name{};
    glm::vec4 color{1.0f};
    float shininess = 0.0f;
    std::uint32_t blend = 0;
    std::uint32_t effects = 0;
    /// Indices of textures, without the empty layers.
    std::vector<std::size_t> layers{};
  };

  struct Use {
    std::size_t material = 0;
    bool showsVertexColors = false;
    bool isFlat = false;
  };

  explicit B3dBrushes(LoadContext& context) : context_(context) {}

  void readTextures(ByteReader chunk);
  void readBrushes(ByteReader chunk);
  /// -1 is for triangles that have no brush.
  Use use(std::int32_t brush);
  /// Gives the model its materials and textures.
  void finish(ModelData& model);

 private:
  LoadContext& context_;
  std::vector<Texture> textures_;
  std::vector<Brush> brushes_;
  /// The material of each brush that is used.
  std::map<std::int32_t, std::size_t> materials_;
};

}  // namespace marsh::imported
