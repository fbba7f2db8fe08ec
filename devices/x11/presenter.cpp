#include "x11/presenter.h"

#include <X11/extensions/XShm.h>
#include <sys/shm.h>

#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "core/fail.h"

namespace marsh::x11 {
namespace {

struct Xext {
  SharedLibrary library{"libXext.so.6"};
  MARSH_IMPORT(XShmAttach);
  MARSH_IMPORT(XShmDetach);
  MARSH_IMPORT(XShmPutImage);
  MARSH_IMPORT(XShmQueryExtension);
};

/// Memory that both this process and the X server have attached.
class SharedSegment {
 public:
  /// Throws Error where the two cannot share memory.
  SharedSegment(Connection& connection, std::size_t bytes) : x_(connection) {
    if (!xext_.XShmQueryExtension(x_.getDisplay())) fail("the X server lacks MIT-SHM");
    info_.shmid = shmget(IPC_PRIVATE, bytes, IPC_CREAT | 0600);
    void* address = shmat(info_.shmid, nullptr, 0);
    // Linux lets the server attach a segment that is marked for removal, so even a crash leaves nothing behind.
    shmctl(info_.shmid, IPC_RMID, nullptr);
    if (reinterpret_cast<std::intptr_t>(address) == -1) fail("the system gives no segment of {} bytes", bytes);
    info_.shmaddr = static_cast<char*>(address);
    info_.readOnly = True;
    xext_.XShmAttach(x_.getDisplay(), &info_);
    x_.sync();
    // A server on another machine or outside this container may know some other segment by the same number.
    shmid_ds status{};
    if (x_.takeError() || shmctl(info_.shmid, IPC_STAT, &status) != 0 || status.shm_nattch < 2) {
      detach();
      x_.takeError();
      fail("the X server cannot reach this process's memory");
    }
  }
  SharedSegment(const SharedSegment&) = delete;
  SharedSegment& operator=(const SharedSegment&) = delete;
  ~SharedSegment() { detach(); }

  [[nodiscard]] char* getData() const { return info_.shmaddr; }

  void put(Window window, GC gc, XImage image) {
    image.obdata = reinterpret_cast<XPointer>(&info_);
    xext_.XShmPutImage(x_.getDisplay(), window, gc, &image, 0, 0, 0, 0, image.width, image.height, False);
  }

 private:
  void detach() {
    xext_.XShmDetach(x_.getDisplay(), &info_);
    x_.sync();
    shmdt(info_.shmaddr);
  }

  Connection& x_;
  Xext xext_;
  XShmSegmentInfo info_{};
};

bool holdsEnginePixels(const XImage& image) {
  constexpr int kHostOrder = std::endian::native == std::endian::little ? LSBFirst : MSBFirst;
  return image.bits_per_pixel == 32 && image.byte_order == kHostOrder && image.red_mask == 0xff0000 &&
         image.green_mask == 0xff00 && image.blue_mask == 0xff;
}

/// For each 8-bit value of a channel, the nearest one within `mask`.
std::array<unsigned long, 256> tabulateChannel(unsigned long mask) {
  const int shift = std::countr_zero(mask);
  std::array<unsigned long, 256> table{};
  for (unsigned long value = 0; value < table.size(); ++value) {
    table[value] = (value * (mask >> shift) + 127) / 255 << shift;
  }
  return table;
}

void copyPixels(std::span<const std::uint32_t> pixels, XImage& image) {
  if (holdsEnginePixels(image)) {
    std::memcpy(image.data, pixels.data(), pixels.size_bytes());
    return;
  }
  const auto red = tabulateChannel(image.red_mask);
  const auto green = tabulateChannel(image.green_mask);
  const auto blue = tabulateChannel(image.blue_mask);
  const std::uint32_t* pixel = pixels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x, ++pixel) {
      XPutPixel(&image, x, y, red[*pixel >> 16 & 255] | green[*pixel >> 8 & 255] | blue[*pixel & 255]);
    }
  }
}

class Presenter final : public PixelPresenter {
 public:
  Presenter(TopWindow& window, Logger& logger)
      : window_(window),
        x_(window.getConnection()),
        logger_(logger),
        gc_(x_.XCreateGC(x_.getDisplay(), window.getId(), 0, nullptr)) {}
  ~Presenter() override { x_.XFreeGC(x_.getDisplay(), gc_); }

  void present(std::span<const std::uint32_t> pixels, Size size) override {
    // The server must be done with the last frame. Waiting only now lets it copy while this frame was being drawn.
    x_.sync();
    if (!window_.isAlive()) return;
    if (size != Size{image_.width, image_.height}) allocate(size);
    copyPixels(pixels.first(size.getArea()), image_);
    if (segment_) {
      segment_->put(window_.getId(), gc_, image_);
    } else {
      x_.XPutImage(x_.getDisplay(), window_.getId(), gc_, &image_, 0, 0, 0, 0, size.width, size.height);
    }
    x_.XFlush(x_.getDisplay());
  }

 private:
  /// An image in the server's format, with no memory yet.
  [[nodiscard]] XImage describeImage(Size size) const {
    const XVisualInfo& visual = window_.getVisual();
    XImage* created = x_.XCreateImage(x_.getDisplay(), visual.visual, visual.depth, ZPixmap, 0, nullptr, size.width,
                                      size.height, 32, 0);
    if (!created) fail("cannot make an X image of {}x{}", size.width, size.height);
    const XImage image = *created;
    XDestroyImage(created);
    return image;
  }

  void allocate(Size size) {
    image_ = {};
    segment_.reset();
    XImage image = describeImage(size);
    const std::size_t bytes = static_cast<std::size_t>(image.bytes_per_line) * size.height;
    try {
      if (canShare_) segment_.emplace(x_, bytes);
    } catch (const Error& error) {
      canShare_ = false;
      logger_.log(LogLevel::Info, fmt::format("presenting without shared memory: {}", error.what()));
    }
    if (!segment_) memory_.resize(bytes);
    image.data = segment_ ? segment_->getData() : memory_.data();
    image_ = image;
  }

  TopWindow& window_;
  Connection& x_;
  Logger& logger_;
  GC gc_;
  bool canShare_ = true;
  std::optional<SharedSegment> segment_;
  std::vector<char> memory_;
  XImage image_{};
};

}  // namespace

std::unique_ptr<PixelPresenter> createPresenter(TopWindow& window, Logger& logger) {
  return std::make_unique<Presenter>(window, logger);
}

}  // namespace marsh::x11
