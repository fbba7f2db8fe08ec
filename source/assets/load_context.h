#pragma once

#include <marshlight/assets/model_format.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/bytes.h"
#include "io/reference_kind.h"

namespace marsh {

class JobPool;
struct LoadState;
struct MountedFile;

/// How far a model may grow as it is unpacked: a fixed amount, and so much more for each byte of its files. It stops a
/// small file that uses the same bytes over and over from taking all memory or time. Any thread may spend.
class Budget {
 public:
  Budget(std::string_view subject, std::uint64_t base, std::uint64_t perFileByte)
      : subject_(subject), limit_(base), perFileByte_(perFileByte) {}

  void addFile(std::size_t size) { limit_ += size * perFileByte_; }
  [[nodiscard]] std::uint64_t getLimit() const { return limit_; }
  /// Call before taking the memory. Throws `Error` past the limit.
  void spend(std::uint64_t bytes);

 private:
  std::string_view subject_;
  std::uint64_t limit_;
  std::uint64_t perFileByte_;
  std::atomic<std::uint64_t> spent_ = 0;
};

/// What loading one model needs, whatever its format: its files, each read once, its limits and its warnings.
class LoadContext final : public ModelFile {
 public:
  /// For the model that was asked for. Reads its file.
  explicit LoadContext(LoadState& state);

  [[nodiscard]] const std::string& getPath() const override { return path_; }
  [[nodiscard]] ByteSpan getBytes() const override { return bytes_; }
  std::optional<ByteSpan> readFile(std::string_view reference) override;
  Image readImage(std::string_view reference) override;
  void warn(std::string message) override;
  void reportProgress(double share) override;

  /// The bytes of a data URI or of a file, which live until the load ends. Nothing if the file is not found.
  std::optional<ByteSpan> readReference(std::string_view reference, ReferenceKind kind);
  /// Adds the file that `reference` names to the model's referenced files, without reading it.
  void noteReference(std::string_view reference, ReferenceKind kind);
  /// Whether `reference` names a file.
  bool hasReference(std::string_view reference, ReferenceKind kind);
  /// The paths of the files in `folder`, in the model's own folder and in every mount, for `readReference`.
  std::vector<std::string> listFiles(std::string_view folder);

  /// Another model, in any format, that this one places. It shares this one's limits and may reach no other files.
  /// Nothing if the file is not found. Each call loads it anew.
  std::optional<ModelData> loadNested(std::string_view reference);

  /// Tells how many of the images are decoded, from 0 to 1. Otherwise like `reportProgress`.
  void reportImageProgress(double share) const;
  [[nodiscard]] std::span<const ModelFormat> getUserFormats() const;

  JobPool& jobs;
  Budget& geometryBudget;
  Budget& imageBudget;

 private:
  LoadContext(const LoadContext& outer, const MountedFile& file);

  void advanceTo(double share) const;

  LoadState& state_;
  std::string path_;
  ByteSpan bytes_;
  /// Null for the model that was asked for.
  const MountedFile* nestedFile_ = nullptr;
  int depth_ = 0;
};

}  // namespace marsh
