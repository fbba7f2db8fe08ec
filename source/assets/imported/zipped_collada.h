#pragma once

#include <map>

#include "core/bytes.h"
#include "io/archives/archive.h"

namespace marsh {
class LoadContext;
}

namespace marsh::imported {

/// A .zae file. It is unpacked here, so that its document reaches the importer as a plain .dae file does.
class ZippedCollada {
 public:
  /// Throws `Error` if the context's file is damaged or holds no document.
  explicit ZippedCollada(LoadContext& context);

  [[nodiscard]] ByteSpan getDocument() const { return document_; }
  /// The bytes of an image that the document names. Empty if the archive lacks it.
  [[nodiscard]] std::vector<std::uint8_t> readImage(std::string_view reference) const;

 private:
  /// By its path from `folder`, or else by its name alone, in any letter case. Null if there is none.
  [[nodiscard]] const ArchiveMember* find(std::string_view folder, std::string_view reference) const;
  [[nodiscard]] const ArchiveMember& findDocument() const;

  LoadContext& context_;
  std::unique_ptr<Archive> archive_;
  /// The keys of both are in lower case.
  std::map<std::string, const ArchiveMember*> byPath_;
  std::map<std::string, const ArchiveMember*> byName_;
  std::vector<std::uint8_t> document_;
  /// The document's.
  std::string folder_;
};

}  // namespace marsh::imported
