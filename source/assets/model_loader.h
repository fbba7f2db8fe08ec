#pragma once

#include <marshlight/assets/model_data.h>

#include <string_view>

namespace marsh {

class FileSystem;
class JobPool;
class Logger;

/// Reads a glTF 2.0 model and the files that it refers to. Throws `Error`, naming `path` and the cause, if it cannot.
/// Every mesh in the result can be given to `Mesh::create`, and every texture's image to `Texture::create`.
ModelData loadModelData(const FileSystem& files, std::string_view path, JobPool& jobs, Logger& logger);

}  // namespace marsh
