#pragma once

#include <map>
#include <mutex>
#include <set>

#include "assets/load_context.h"
#include "assets/model_loader.h"
#include "io/file_record.h"

namespace marsh {

/// What a model shares with the models that it places.
struct LoadState {
  /// Reads the model's own file.
  LoadState(const FileSystem& files, std::string_view modelPath, JobPool& pool, LoadOptions loadOptions);

  ByteSpan read(const MountedFile& file);

  std::string path;
  JobPool& jobs;
  LoadOptions options;
  FileRecord record;
  std::vector<std::uint8_t> modelFile;
  ReferenceFinder finder;
  Budget geometryBudget;
  Budget imageBudget;
  /// By identity. One that was only noted has no bytes.
  std::map<std::string, std::optional<std::vector<std::uint8_t>>> referencedFiles;
  std::vector<std::vector<std::uint8_t>> embeddedFiles;
  std::mutex warningsMutex;
  std::set<std::string> warnings;

 private:
  void addToBudgets(ByteSpan file);
};

}  // namespace marsh
