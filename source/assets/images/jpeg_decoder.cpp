#include <array>
#include <csetjmp>
#include <cstdio>

// Each of these needs the headers above it.
#include <jpeglib.h>

#include <jerror.h>

#include "assets/image_decoder.h"
#include "core/fail.h"

namespace marsh {
namespace {

/// Each scan of a progressive file is a pass over the whole image, and may be only a few bytes long.
constexpr int kMaxScans = 100;
/// Huffman coding spends at least one bit on each block of 8x8 pixels.
constexpr std::size_t kMostPixelsPerByte = 512;

class Decoder {
 public:
  explicit Decoder(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = onError;
    errors_.emit_message = onMessage;
    progress_.progress_monitor = onProgress;
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { jpeg_destroy_decompress(&state_); }

  Size readHeader() {
    guard([this] {
      jpeg_create_decompress(&state_);
      state_.progress = &progress_;
      jpeg_mem_src(&state_, bytes_.data(), static_cast<unsigned long>(bytes_.size()));
      jpeg_read_header(&state_, TRUE);
    });
    const Size size{static_cast<int>(state_.image_width), static_cast<int>(state_.image_height)};
    checkStatedSize(size, bytes_.size(), state_.arith_code ? SIZE_MAX : kMostPixelsPerByte);
    return size;
  }

  void readPixels(Image& image) {
    const bool isCmyk = state_.out_color_space == JCS_CMYK;
    if (!isCmyk) state_.out_color_space = JCS_EXT_RGBA;
    guard([&] {
      jpeg_start_decompress(&state_);
      while (state_.output_scanline < state_.output_height) {
        auto* row = reinterpret_cast<JSAMPROW>(&image.getPixels()[state_.output_scanline * state_.output_width]);
        jpeg_read_scanlines(&state_, &row, 1);
      }
    });
    if (!isCmyk) return;
    // The inks are stored inverted, as Adobe's tools write them.
    for (Color& pixel : image.getPixels()) {
      const auto withBlack = [&](int ink) { return static_cast<std::uint8_t>((ink * pixel.a + 127) / 255); };
      pixel = {withBlack(pixel.r), withBlack(pixel.g), withBlack(pixel.b)};
    }
  }

 private:
  /// libjpeg leaves `calls` by a long jump on an error, so they must hold nothing with a destructor.
  template <class Calls>
  void guard(const Calls& calls) {
    if (setjmp(escape_) != 0) throwError();
    calls();
  }

  [[noreturn]] void throwError() {
    if (state_.input_scan_number > kMaxScans) fail("it is above the limit of {} scans in a JPEG", kMaxScans);
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&state_), message.data());
    fail("damaged JPEG: {}", message.data());
  }

  static Decoder& from(j_common_ptr common) { return *static_cast<Decoder*>(common->client_data); }

  [[noreturn]] static void onError(j_common_ptr common) { std::longjmp(from(common).escape_, 1); }

  /// libjpeg only warns of lost data, and paints it grey. The warnings let through are quirks of real cameras and
  /// tools.
  static void onMessage(j_common_ptr common, int level) {
    const int code = common->err->msg_code;
    const bool isHarmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                            code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !isHarmless) onError(common);
  }

  static void onProgress(j_common_ptr common) {
    if (from(common).state_.input_scan_number > kMaxScans) onError(common);
  }

  std::span<const std::uint8_t> bytes_;
  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_{};
};

}  // namespace

Size readJpegSize(std::span<const std::uint8_t> bytes) {
  return Decoder(bytes).readHeader();
}

void decodeJpeg(std::span<const std::uint8_t> bytes, Image& image) {
  Decoder decoder(bytes);
  decoder.readHeader();
  decoder.readPixels(image);
}

}  // namespace marsh
