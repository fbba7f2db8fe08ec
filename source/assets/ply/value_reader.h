#pragma once

#include <algorithm>
#include <array>

#include "assets/ply/header.h"
#include "assets/surfaces/text_scanner.h"
#include "core/fail.h"

namespace marsh::ply {

/// Reads the numbers after a header, in any encoding. In text, each item of an element is one line.
class ValueReader {
 public:
  ValueReader(std::string_view file, const Header& header)
      : encoding_(header.encoding),
        text_(TextScanner(file).from(header.size)),
        file_(reinterpret_cast<const std::uint8_t*>(file.data()), file.size()),
        offset_(header.size) {}

  /// Throws unless the rest of the file has room for the element, so its count is then safe to allocate by.
  void startElement(const Element& element) {
    element_ = &element;
    item_ = 0;
    std::size_t least = isText() ? 1 : 0;
    for (const Property& property : element.properties) {
      const std::size_t letters = property.countType ? 0 : 1;
      least += isText() ? letters : getSize(property.countType.value_or(property.type));
    }
    if (element.count > getRemaining() / least) {
      fail("it is cut short: its {} bytes that are left cannot hold the {} items of the element {}", getRemaining(),
           element.count, quoteWord(element.name));
    }
  }

  void startItem() {
    if (isText() && !text_.findWord()) failHere("the file is cut short");
  }

  void endItem() {
    if (isText()) {
      if (text_.hasValue()) failHere("it has more numbers than the header declares");
      text_.skipLine();
    }
    ++item_;
  }

  double read(Type type) {
    if (isText()) return text_.readNumber();
    switch (type) {
      case Type::Int8:
        return readBinary<std::int8_t>();
      case Type::Uint8:
        return readBinary<std::uint8_t>();
      case Type::Int16:
        return readBinary<std::int16_t>();
      case Type::Uint16:
        return readBinary<std::uint16_t>();
      case Type::Int32:
        return readBinary<std::int32_t>();
      case Type::Uint32:
        return readBinary<std::uint32_t>();
      case Type::Int64:
        return readBinary<std::int64_t>();
      case Type::Uint64:
        return readBinary<std::uint64_t>();
      case Type::Float:
        return readBinary<float>();
      default:
        return readBinary<double>();
    }
  }

  /// The length of a list. It is no more than the bytes that are left.
  std::size_t readLength(Type type, bool isLast) {
    // Exporters leave out a list that is empty and last.
    if (isText() && isLast && !text_.hasValue()) return 0;
    const double length = read(type);
    if (!(length >= 0.0)) failHere(fmt::format("a list cannot have {} items", length));
    if (length > static_cast<double>(getRemaining())) failHere("the file is cut short");
    return static_cast<std::size_t>(length);
  }

  /// Whether more than blanks and padding is left.
  [[nodiscard]] bool hasMore() const {
    return std::ranges::any_of(file_.last(getRemaining()), [](std::uint8_t byte) { return byte > ' '; });
  }

  /// Names the item that is being read, counting from 0 as the file's indices do.
  [[noreturn, gnu::cold]] void failHere(std::string_view cause) const {
    const std::string message = fmt::format("{} {}: {}", element_->name, item_, cause);
    throw Error(isText() ? text_.describe(message) : message);
  }

 private:
  static std::size_t getSize(Type type) {
    constexpr std::array<std::uint8_t, 10> kSizes = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return kSizes[static_cast<std::size_t>(type)];
  }

  [[nodiscard]] bool isText() const { return encoding_ == Encoding::Text; }
  [[nodiscard]] std::size_t getRemaining() const { return file_.size() - (isText() ? text_.getOffset() : offset_); }

  template <class T>
  double readBinary() {
    if (file_.size() - offset_ < sizeof(T)) failHere("the file is cut short");
    const std::uint8_t* const bytes = &file_[offset_];
    offset_ += sizeof(T);
    if (encoding_ == Encoding::LittleEndian) return static_cast<double>(readLittleEndian<T>(bytes));
    std::array<std::uint8_t, sizeof(T)> reversed{};
    std::reverse_copy(bytes, bytes + sizeof(T), reversed.begin());
    return static_cast<double>(readLittleEndian<T>(reversed.data()));
  }

  Encoding encoding_;
  TextScanner text_;
  ByteSpan file_;
  std::size_t offset_;
  const Element* element_ = nullptr;
  std::size_t item_ = 0;
};

}  // namespace marsh::ply
