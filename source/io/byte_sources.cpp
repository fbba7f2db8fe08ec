#include "io/byte_sources.h"

#include <marshlight/io/file_system.h>

#include "core/fail.h"
#include "io/disk.h"

namespace marsh {
namespace {

void checkRange(const ByteSource& source, std::uint64_t offset, std::uint64_t size) {
  if (!liesWithin(offset, size, source.getSize())) {
    fail("it is cut short or damaged: it has {} bytes, but needs {} from byte {} on", source.getSize(), size, offset);
  }
}

class DiskBytes final : public ByteSource {
 public:
  explicit DiskBytes(OpenedFile opened) : opened_(std::move(opened)) {}

  [[nodiscard]] std::uint64_t getSize() const override { return opened_.size; }

 private:
  void fetch(std::uint64_t offset, std::span<std::uint8_t> bytes) const override {
    for (std::size_t done = 0; done < bytes.size();) {
      std::error_code error;
      const std::size_t count = readAt(opened_.file.get(), offset + done, bytes.subspan(done), error);
      if (error) fail("cannot read it: {}", error.message());
      if (count == 0) fail("the archive has become shorter since it was mounted");
      done += count;
    }
  }

  OpenedFile opened_;
};

class MemoryBytes final : public ByteSource {
 public:
  explicit MemoryBytes(std::vector<std::uint8_t> bytes) : owned_(std::move(bytes)), bytes_(owned_) {}
  explicit MemoryBytes(ByteSpan bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t getSize() const override { return bytes_.size(); }

 private:
  void fetch(std::uint64_t offset, std::span<std::uint8_t> bytes) const override {
    std::memcpy(bytes.data(), &bytes_[offset], bytes.size());
  }

  std::vector<std::uint8_t> owned_;
  ByteSpan bytes_;
};

class SlicedBytes final : public ByteSource {
 public:
  SlicedBytes(std::shared_ptr<const ByteSource> whole, std::uint64_t offset, std::uint64_t size)
      : whole_(std::move(whole)), offset_(offset), size_(size) {}

  [[nodiscard]] std::uint64_t getSize() const override { return size_; }

 private:
  void fetch(std::uint64_t offset, std::span<std::uint8_t> bytes) const override {
    whole_->readInto(offset_ + offset, bytes);
  }

  std::shared_ptr<const ByteSource> whole_;
  std::uint64_t offset_;
  std::uint64_t size_;
};

}  // namespace

std::vector<std::uint8_t> ByteSource::read(std::uint64_t offset, std::uint64_t size) const {
  checkRange(*this, offset, size);
  checkFileSize(size);
  std::vector<std::uint8_t> bytes(size);
  readInto(offset, bytes);
  return bytes;
}

void ByteSource::readInto(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  checkRange(*this, offset, bytes.size());
  if (!bytes.empty()) fetch(offset, bytes);
}

bool ByteSource::hasSignature(std::uint64_t offset, std::string_view signature) const {
  return liesWithin(offset, signature.size(), getSize()) && asText(read(offset, signature.size())) == signature;
}

std::shared_ptr<const ByteSource> openDiskBytes(const std::filesystem::path& path) {
  return std::make_shared<DiskBytes>(openDiskFile(path));
}

std::shared_ptr<const ByteSource> holdBytes(std::vector<std::uint8_t> bytes) {
  return std::make_shared<MemoryBytes>(std::move(bytes));
}

std::shared_ptr<const ByteSource> viewBytes(ByteSpan bytes) {
  return std::make_shared<MemoryBytes>(bytes);
}

std::shared_ptr<const ByteSource> sliceBytes(std::shared_ptr<const ByteSource> whole, std::uint64_t offset,
                                             std::uint64_t size) {
  checkRange(*whole, offset, size);
  return std::make_shared<SlicedBytes>(std::move(whole), offset, size);
}

void checkFileSize(std::uint64_t size) {
  if (size > kMaxFileSize) fail("its {} bytes are above the limit of {}", size, kMaxFileSize);
}

}  // namespace marsh
