#include "io/archives/inflate.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "core/fail.h"
#include "io/archives/archive.h"

namespace marsh {

Inflater::Inflater(const ByteSource& source, std::uint64_t offset, std::uint64_t size, Wrapping wrapping)
    : source_(source), position_(offset), end_(offset + size), wrapping_(wrapping) {
  // The size of the window also tells zlib the wrapping.
  if (inflateInit2(&stream_, wrapping == Wrapping::Gzip ? MAX_WBITS + 16 : -MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

Inflater::Inflater(const Inflater& other)
    : source_(other.source_),
      position_(other.position_ - other.stream_.avail_in),
      end_(other.end_),
      wrapping_(other.wrapping_),
      hasEnded_(other.hasEnded_) {
  if (inflateCopy(&stream_, &other.stream_) != Z_OK) throw std::bad_alloc();
  stream_.avail_in = 0;
}

Inflater::~Inflater() {
  inflateEnd(&stream_);
}

std::size_t Inflater::read(std::span<std::uint8_t> bytes) {
  constexpr std::size_t kLargestStep = 1 << 30;
  std::size_t filled = 0;
  while (filled < bytes.size() && !hasEnded_) {
    // With no input left, zlib may still hold output.
    prepareInput();
    stream_.next_out = &bytes[filled];
    stream_.avail_out = static_cast<uInt>(std::min(bytes.size() - filled, kLargestStep));
    const int status = inflate(&stream_, Z_NO_FLUSH);
    filled = static_cast<std::size_t>(stream_.next_out - bytes.data());
    if (status == Z_STREAM_END) {
      // Some tools pad a gzip file with zeros.
      hasEnded_ = wrapping_ == Wrapping::None || !prepareInput() || *stream_.next_in == 0;
      if (!hasEnded_) inflateReset(&stream_);
    } else if (status == Z_BUF_ERROR) {
      fail("it is cut short: its packed data ends too soon");
    } else if (status != Z_OK) {
      fail("it is damaged: its packed data cannot be read ({})", stream_.msg != nullptr ? stream_.msg : zError(status));
    }
  }
  return filled;
}

bool Inflater::prepareInput() {
  constexpr std::uint64_t kInputSize = 128 << 10;
  if (stream_.avail_in == 0) {
    input_.resize(std::min(end_ - position_, kInputSize));
    source_.readInto(position_, input_);
    position_ += input_.size();
    stream_.next_in = input_.data();
    stream_.avail_in = static_cast<uInt>(input_.size());
  }
  return stream_.avail_in > 0;
}

GzipBytes::GzipBytes(std::shared_ptr<const ByteSource> packed, std::uint64_t unpackedLimit)
    : packed_(std::move(packed)),
      unpackedLimit_(unpackedLimit),
      front_(*packed_, 0, packed_->getSize(), Inflater::Wrapping::Gzip) {}

void GzipBytes::extendTo(std::uint64_t size) {
  // Only the last block is not full.
  while (size_ < size && size_ == blockStarts_.size() * kBlockSize) {
    blockStarts_.emplace_back(front_);
    size_ += unpackBlock(blockStarts_.size() - 1, front_)->bytes.size();
    if (size_ > unpackedLimit_) failAsBomb(unpackedLimit_);
  }
}

void GzipBytes::fetch(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const std::shared_ptr<const Block> block = getBlock(offset / kBlockSize);
    const std::size_t start = offset % kBlockSize;
    if (start >= block->bytes.size()) fail("the archive has changed since it was mounted");
    const std::size_t count = std::min(bytes.size(), block->bytes.size() - start);
    std::memcpy(bytes.data(), &block->bytes[start], count);
    bytes = bytes.subspan(count);
    offset += count;
  }
}

std::shared_ptr<const GzipBytes::Block> GzipBytes::getBlock(std::size_t index) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto& block = kept_[index % kKeptBlocks]; block && block->index == index) return block;
  }
  Inflater inflater(blockStarts_[index]);
  return unpackBlock(index, inflater);
}

std::shared_ptr<const GzipBytes::Block> GzipBytes::unpackBlock(std::size_t index, Inflater& inflater) const {
  const auto block = std::make_shared<Block>(Block{.index = index, .bytes = std::vector<std::uint8_t>(kBlockSize)});
  block->bytes.resize(inflater.read(block->bytes));
  block->bytes.shrink_to_fit();
  const std::scoped_lock lock(mutex_);
  return kept_[index % kKeptBlocks] = block;
}

}  // namespace marsh
