#pragma once

#include <marshlight/assets/model_data.h>

#include <string_view>

#include "core/bytes.h"

namespace marsh {

class LoadContext;

struct BuiltInFormat {
  /// In lower case, with a space between each two.
  std::string_view extensions;
  /// Whether the start of a file shows it to be in this format. It is quick for any size.
  bool (*recognizes)(ByteSpan bytes);
  /// Throws an `Error` that gives the cause alone. Every mesh in the result can be given to `Mesh::create`, and every
  /// texture's image to `Texture::create`.
  ModelData (*load)(LoadContext& context);
};

extern const BuiltInFormat kGltfFormat;
extern const BuiltInFormat kObjFormat;
extern const BuiltInFormat kStlFormat;
extern const BuiltInFormat kPlyFormat;
extern const BuiltInFormat kMd2Format;
extern const BuiltInFormat kMd3Format;
extern const BuiltInFormat kBspFormat;
extern const BuiltInFormat kIrrMeshFormat;
extern const BuiltInFormat kIrrSceneFormat;
/// B3D, and all that assimp reads for us.
extern const BuiltInFormat kImportedFormat;

/// Chooses a format by the file's contents and its name, and loads it.
ModelData loadInAnyFormat(LoadContext& context);

}  // namespace marsh
