#pragma once

#include <marshlight/io/archive_type.h>

#include <filesystem>
#include <memory>

#include "core/bytes.h"

// Several threads may read each of these at once. A failed read throws an `Error` that gives the cause alone.
namespace marsh {

/// Keeps the file open. Throws `Error`, which names it, for anything but a readable, regular file.
std::shared_ptr<const ByteSource> openDiskBytes(const std::filesystem::path& path);
std::shared_ptr<const ByteSource> holdBytes(std::vector<std::uint8_t> bytes);
/// `bytes` must outlive the result.
std::shared_ptr<const ByteSource> viewBytes(ByteSpan bytes);
std::shared_ptr<const ByteSource> sliceBytes(std::shared_ptr<const ByteSource> whole, std::uint64_t offset,
                                             std::uint64_t size);

/// Whether `size` bytes from `offset` on lie within the first `end`. No value can make it overflow.
inline bool liesWithin(std::uint64_t offset, std::uint64_t size, std::uint64_t end) {
  return offset <= end && size <= end - offset;
}

/// Throws `Error`, with the cause alone, if `size` is above `kMaxFileSize`.
void checkFileSize(std::uint64_t size);

}  // namespace marsh
