#pragma once

#include <marshlight/assets/model_data.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

/// The file that a loader is to read, and its way to the files that this one refers to.
class ModelFile {
 public:
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;

  [[nodiscard]] virtual const std::string& getPath() const = 0;
  [[nodiscard]] virtual std::span<const std::uint8_t> getBytes() const = 0;
  /// The bytes of a file that the model names, spelled as it does, or nothing if that is not found. They live until
  /// the load ends.
  virtual std::optional<std::span<const std::uint8_t>> readFile(std::string_view reference) = 0;
  /// An image that the model names. One that is missing gives a warning and one white pixel.
  virtual Image readImage(std::string_view reference) = 0;
  /// Logs a warning after the model's path. A repeated one is logged once. Any thread may call it.
  virtual void warn(std::string message) = 0;
  /// Tells how much of the file has been read, from 0 to 1. Throws `Error` if the load was cancelled. Any thread may
  /// call it.
  virtual void reportProgress(double share) = 0;

 protected:
  ModelFile() = default;
  ~ModelFile() = default;
};

/// A kind of model file, and how to read it. Its functions may be called on any thread, and on several at once.
struct ModelFormat {
  /// Without the dot, such as "obj". Letter case does not matter.
  std::vector<std::string> extensions{};
  /// Whether these bytes are in this format, whatever the file is called. It may be left empty.
  std::function<bool(std::span<const std::uint8_t> bytes)> recognizes{};
  /// For a bad file it throws `Error` with the cause; the path is put in front of that.
  std::function<ModelData(ModelFile& file)> load{};
};

}  // namespace marsh
