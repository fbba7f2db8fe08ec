#pragma once

#include <marshlight/assets/model_data.h>

#include "assets/imported/child_process.h"

namespace marsh {
class LoadContext;
}

// The engine's side of marshlight_importer, the program that runs assimp.
namespace marsh::imported {

class ZippedCollada;

/// Where the program was built or installed. Empty in a build without it.
const char* getImporterFolder();

/// Looks beside the running program, and then in `getImporterFolder()`. Throws `Error` if it is in neither.
std::string findImporter();

ChildLimits chooseLimits(const LoadContext& context);

/// Has `program` read the context's file, or else the document of `archive`, as one with this extension.
ModelData runImporter(const std::string& program, const std::string& extension, const ChildLimits& limits,
                      LoadContext& context, const ZippedCollada* archive = nullptr);

/// Checks the program's answer, which is not trusted, and loads the images that it names, from `archive` first.
ModelData readAnswer(ByteSpan bytes, LoadContext& context, const ZippedCollada* archive = nullptr);

}  // namespace marsh::imported
