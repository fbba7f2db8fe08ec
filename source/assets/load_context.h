#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "assets/bytes.h"
#include "io/reference_kind.h"

namespace marsh {

class FileSystem;
class ReferenceFinder;

/// How far a model may grow as it is unpacked: a fixed amount, and so much more for each byte of its files. It stops a
/// small file that uses the same bytes over and over from taking all memory or time. Any thread may spend.
class Budget {
 public:
  Budget(std::string_view subject, std::uint64_t base, std::uint64_t perFileByte)
      : subject_(subject), limit_(base), perFileByte_(perFileByte) {}

  void addFile(std::size_t size) { limit_ += size * perFileByte_; }
  /// Call before taking the memory. Throws `Error` past the limit.
  void spend(std::uint64_t bytes);

 private:
  std::string_view subject_;
  std::uint64_t limit_;
  std::uint64_t perFileByte_;
  std::atomic<std::uint64_t> spent_ = 0;
};

/// What loading one model needs, whatever its format: its files, each read once, its limits and its warnings.
class LoadContext {
 public:
  /// Reads the model's own file.
  LoadContext(const FileSystem& files, std::string_view path);
  LoadContext(const LoadContext&) = delete;
  LoadContext& operator=(const LoadContext&) = delete;
  ~LoadContext();

  [[nodiscard]] ByteSpan getModelFile() const { return modelFile_; }
  /// The bytes of a data URI or of a file, which live as long as this object. Nothing if the file is not found.
  std::optional<ByteSpan> readReference(std::string_view reference, ReferenceKind kind);

  /// Adds the file that `reference` names to getReferencedFiles(), without reading it.
  void noteReference(std::string_view reference, ReferenceKind kind);
  [[nodiscard]] std::vector<std::string> getReferencedFiles() const;

  /// Any thread may warn. A repeated message is kept once.
  void warn(std::string message);
  [[nodiscard]] const std::set<std::string>& getWarnings() const { return warnings_; }

  Budget geometryBudget{"animations and meshes", std::uint64_t{512} << 20, 32};
  Budget imageBudget{"images", std::uint64_t{2} << 30, 128};

 private:
  void addToBudgets(ByteSpan file);

  std::vector<std::uint8_t> modelFile_;
  std::unique_ptr<ReferenceFinder> finder_;
  std::map<std::string, std::optional<std::vector<std::uint8_t>>> referencedFiles_;
  std::vector<std::vector<std::uint8_t>> embeddedFiles_;
  std::mutex warningsMutex_;
  std::set<std::string> warnings_;
};

}  // namespace marsh
