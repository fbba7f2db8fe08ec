#pragma once

#include <vector>

#include "core/bytes.h"

namespace marsh {

/// Reads a little-endian file from front to back. Going past the end throws an `Error` that gives the cause alone.
class ByteReader {
 public:
  /// `what` names these bytes in errors, such as "its header", and must outlive the reader.
  ByteReader(ByteSpan bytes, std::string_view what) : bytes_(bytes), what_(what) {}

  [[nodiscard]] std::size_t getPosition() const { return position_; }
  [[nodiscard]] std::size_t getRemaining() const { return bytes_.size() - position_; }

  /// The next `count` items of `itemSize` bytes. Any count is safe, also a negative one that was cast.
  ByteSpan readBytes(std::uint64_t count, std::size_t itemSize = 1) {
    if (itemSize != 0 && count > getRemaining() / itemSize) failAsShort();
    const ByteSpan result = bytes_.subspan(position_, count * itemSize);
    position_ += result.size();
    return result;
  }

  template <class T>
  T read() {
    return readLittleEndian<T>(readBytes(sizeof(T)).data());
  }

  /// The count is checked before any memory is taken.
  template <class T>
  std::vector<T> readArray(std::uint64_t count) {
    const ByteSpan source = readBytes(count, sizeof(T));
    std::vector<T> items(count);
    if (count > 0) std::memcpy(static_cast<void*>(items.data()), source.data(), source.size());
    return items;
  }

  /// A field of `size` bytes, up to its first zero.
  std::string_view readText(std::size_t size) {
    const std::string_view field = asText(readBytes(size));
    return field.substr(0, field.find('\0'));
  }

  /// Another reader, of the bytes from `offset` to the end.
  [[nodiscard]] ByteReader at(std::uint64_t offset, std::string_view what) const {
    ByteReader reader(bytes_, what);
    reader.readBytes(offset);
    return reader;
  }

 private:
  [[noreturn]] void failAsShort() const;

  ByteSpan bytes_;
  std::string_view what_;
  std::size_t position_ = 0;
};

}  // namespace marsh
