#pragma once

#include <marshlight/io/archive_type.h>
#include <zlib.h>

#include <array>
#include <deque>
#include <memory>
#include <mutex>

namespace marsh {

/// Unpacks deflate data from front to back. Its errors give the cause alone.
class Inflater {
 public:
  /// `Gzip` is any number of members, whose checksums are checked.
  enum class Wrapping : std::uint8_t { None, Gzip };

  /// `source` must outlive it and its copies.
  Inflater(const ByteSource& source, std::uint64_t offset, std::uint64_t size, Wrapping wrapping);
  /// Goes on from where `other` is. Several threads may copy one inflater at once.
  Inflater(const Inflater& other);
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Returns how much of `bytes` it filled, which is all unless the data ends. Throws `Error` if it is damaged.
  std::size_t read(std::span<std::uint8_t> bytes);

 private:
  /// False if no input is left.
  bool prepareInput();

  const ByteSource& source_;
  /// The part of the source that is not yet in `input_`.
  std::uint64_t position_;
  std::uint64_t end_;
  Wrapping wrapping_;
  bool hasEnded_ = false;
  std::vector<std::uint8_t> input_;
  /// `inflateCopy` only reads it, but does not say so.
  mutable z_stream stream_{};
};

/// What a gzip file unpacks to, without holding it all: the state of the inflater is kept for each block, and the
/// blocks themselves for a while.
class GzipBytes final : public ByteSource {
 public:
  GzipBytes(std::shared_ptr<const ByteSource> packed, std::uint64_t unpackedLimit);

  /// Unpacks until `getSize` is at least `size`, or the data ends. Only for use before other threads read.
  void extendTo(std::uint64_t size);
  [[nodiscard]] std::uint64_t getSize() const override { return size_; }

 private:
  static constexpr std::size_t kBlockSize = 1 << 20;
  static constexpr std::size_t kKeptBlocks = 64;

  struct Block {
    std::size_t index = 0;
    std::vector<std::uint8_t> bytes{};
  };

  void fetch(std::uint64_t offset, std::span<std::uint8_t> bytes) const override;
  [[nodiscard]] std::shared_ptr<const Block> getBlock(std::size_t index) const;
  std::shared_ptr<const Block> unpackBlock(std::size_t index, Inflater& inflater) const;

  std::shared_ptr<const ByteSource> packed_;
  std::uint64_t unpackedLimit_;
  Inflater front_;
  std::uint64_t size_ = 0;
  std::deque<Inflater> blockStarts_;
  mutable std::mutex mutex_;
  /// By the block's index, modulo their number.
  mutable std::array<std::shared_ptr<const Block>, kKeptBlocks> kept_;
};

}  // namespace marsh
