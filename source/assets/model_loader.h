#pragma once

#include <marshlight/assets/model_format.h>

#include <atomic>
#include <memory>
#include <string_view>

namespace marsh {

class FileRecord;
class FileSystem;
class JobPool;
class Logger;

/// Shared by a load and whoever waits for it.
class LoadProgress {
 public:
  /// It never goes back. Throws `Error` once the load is cancelled.
  void advanceTo(double share);
  [[nodiscard]] double getShare() const { return share_; }
  void cancel() { isCancelled_ = true; }
  [[nodiscard]] bool isCancelled() const { return isCancelled_; }

 private:
  std::atomic<double> share_ = 0.0;
  std::atomic<bool> isCancelled_ = false;
};

struct LoadOptions {
  /// They come before the built-in formats, the last one first.
  std::span<const ModelFormat> userFormats{};
  LoadProgress* progress = nullptr;
  /// Is given what the load looked for and read.
  std::shared_ptr<FileRecord> record{};
  /// The bytes that even the smallest file may unpack to.
  std::uint64_t baseGeometryLimit = std::uint64_t{512} << 20;
  std::uint64_t baseImageLimit = std::uint64_t{2} << 30;
};

/// Reads a model and the files that it refers to. Throws `Error`, naming `path` and the cause, if it cannot.
ModelData loadModelData(const FileSystem& files, std::string_view path, JobPool& jobs, Logger& logger,
                        const LoadOptions& options = {});

}  // namespace marsh
