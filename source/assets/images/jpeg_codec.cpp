#include <marshlight/assets/image_io.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

// Each of these needs the headers above it.
#include <jpeglib.h>

#include <jerror.h>

#include "assets/image_decoder.h"
#include "core/fail.h"
#include "core/scope_exit.h"

namespace marsh {
namespace {

/// Each scan of a progressive file is a pass over the whole image, and may be only a few bytes long.
constexpr int kMaxScans = 100;
/// Huffman coding spends at least one bit on each block of 8x8 pixels.
constexpr std::size_t kMostPixelsPerByte = 512;

/// Turns libjpeg's errors, which must not return, into exceptions.
class JpegErrors : public jpeg_error_mgr {
 public:
  /// `lead` starts each message.
  explicit JpegErrors(std::string_view lead) : jpeg_error_mgr{}, lead_(lead) {
    jpeg_std_error(this);
    error_exit = onError;
    emit_message = onMessage;
  }

  /// libjpeg leaves `calls` by a long jump on an error, so they must hold nothing with a destructor.
  template <class Calls>
  void guard(const Calls& calls) {
    if (setjmp(escape_) != 0) fail("{}: {}", lead_, message_.data());
    calls();
  }

  [[noreturn]] static void onError(j_common_ptr common) {
    auto& errors = *static_cast<JpegErrors*>(common->err);
    errors.format_message(common, errors.message_.data());
    std::longjmp(errors.escape_, 1);
  }

 private:
  /// libjpeg only warns of lost data, and paints it grey. The warnings let through are quirks of real cameras and
  /// tools.
  static void onMessage(j_common_ptr common, int level) {
    const int code = common->err->msg_code;
    const bool isHarmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                            code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !isHarmless) onError(common);
  }

  std::string_view lead_;
  std::array<char, JMSG_LENGTH_MAX> message_{};
  std::jmp_buf escape_{};
};

class JpegDecoder {
 public:
  explicit JpegDecoder(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
    state_.err = &errors_;
    progress_.progress_monitor = onProgress;
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&state_); }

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
  template <class Calls>
  void guard(const Calls& calls) {
    try {
      errors_.guard(calls);
    } catch (const Error&) {
      if (state_.input_scan_number > kMaxScans) fail("it is above the limit of {} scans in a JPEG", kMaxScans);
      throw;
    }
  }

  static void onProgress(j_common_ptr common) {
    if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > kMaxScans) JpegErrors::onError(common);
  }

  std::span<const std::uint8_t> bytes_;
  JpegErrors errors_{"damaged JPEG"};
  jpeg_decompress_struct state_{};
  jpeg_progress_mgr progress_{};
};

Color layOver(Color pixel, Color background) {
  const auto mix = [alpha = pixel.a](int front, int back) {
    return static_cast<std::uint8_t>((front * alpha + back * (255 - alpha) + 127) / 255);
  };
  return {mix(pixel.r, background.r), mix(pixel.g, background.g), mix(pixel.b, background.b)};
}

void describeJpeg(jpeg_compress_struct& state, Size size, int quality) {
  constexpr int kLeastQualityForFullColor = 90;
  state.image_width = static_cast<JDIMENSION>(size.width);
  state.image_height = static_cast<JDIMENSION>(size.height);
  state.input_components = 4;
  state.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, quality, TRUE);
  // Rendered pictures have sharp coloured edges, which bleed at half the resolution.
  if (quality >= kLeastQualityForFullColor) state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;
}

}  // namespace

Size readJpegSize(std::span<const std::uint8_t> bytes) {
  return JpegDecoder(bytes).readHeader();
}

void decodeJpeg(std::span<const std::uint8_t> bytes, Image& image) {
  JpegDecoder decoder(bytes);
  decoder.readHeader();
  decoder.readPixels(image);
}

std::vector<std::uint8_t> encodeJpeg(const Image& image, const JpegOptions& options) {
  if (image.getSize().isEmpty()) fail("an empty image cannot be stored as JPEG");
  if (options.quality < 1 || options.quality > 100) {
    fail("the quality of a JPEG must be from 1 to 100, not {}", options.quality);
  }
  JpegErrors errors("cannot encode a JPEG");
  jpeg_compress_struct state{};
  state.err = &errors;
  unsigned char* file = nullptr;
  unsigned long size = 0;
  const ScopeExit cleanUp([&] {
    // The buffer moves as it grows, and only this call tells where to.
    if (file != nullptr) state.dest->term_destination(&state);
    jpeg_destroy_compress(&state);
    std::free(file);
  });
  std::vector<Color> row(image.getSize().width);
  errors.guard([&] {
    jpeg_create_compress(&state);
    jpeg_mem_dest(&state, &file, &size);
    describeJpeg(state, image.getSize(), options.quality);
    jpeg_start_compress(&state, TRUE);
    for (auto pixels = image.getPixels(); !pixels.empty(); pixels = pixels.subspan(row.size())) {
      for (std::size_t x = 0; x < row.size(); ++x) {
        row[x] = pixels[x].a == 255 ? pixels[x] : layOver(pixels[x], options.background);
      }
      auto* samples = reinterpret_cast<JSAMPROW>(row.data());
      jpeg_write_scanlines(&state, &samples, 1);
    }
    jpeg_finish_compress(&state);
  });
  return {file, file + size};
}

}  // namespace marsh
