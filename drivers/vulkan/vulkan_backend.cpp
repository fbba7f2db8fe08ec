#include "vulkan/vulkan_backend.h"

#include "vulkan/pass_recorder.h"
#include "vulkan/swapchain.h"

namespace marsh::vulkan {
namespace {

// The screen is a target like any other, and is copied to the window. So drawing never waits for a swapchain image,
// and a frame can be read back after it is shown.
class VulkanBackend final : public Backend {
 public:
  VulkanBackend(std::unique_ptr<VulkanPlatform> platform, Logger& logger, const VulkanOptions& options)
      : instance_(std::move(platform), logger), gpu_(instance_, chooseAdapter(instance_, options.gpuOnly)) {
    if (!instance_.isHeadless()) swapchain_.emplace(instance_, gpu_, frames_, options.vsync);
  }

  // A lost device counts as idle, and may be destroyed like any other.
  ~VulkanBackend() override { gpu_.vkDeviceWaitIdle(gpu_.device); }

  [[nodiscard]] DriverType getType() const override { return DriverType::Vulkan; }

  [[nodiscard]] std::string getDescription() const override {
    const VkPhysicalDeviceProperties& properties = gpu_.adapter.properties;
    return fmt::format("{}, Vulkan {}.{}.{}", std::string_view(properties.deviceName),
                       VK_API_VERSION_MAJOR(properties.apiVersion), VK_API_VERSION_MINOR(properties.apiVersion),
                       VK_API_VERSION_PATCH(properties.apiVersion));
  }

  GeometryHandle createGeometry(const GeometryDescription& description) override {
    const std::uint32_t layout = recorder_.getPipelines().findLayout(description);
    GpuGeometry geometry = transfers_.uploadGeometry(description);
    geometry.layout = layout;
    return geometries_.add(std::move(geometry));
  }

  void updateGeometry(GeometryHandle handle, const GeometryDescription& description) override {
    const std::uint32_t layout = recorder_.getPipelines().findLayout(description);
    GpuGeometry& geometry = geometries_[handle];
    transfers_.updateGeometry(geometry, description);
    geometry.layout = layout;
  }

  void destroyGeometry(GeometryHandle geometry) override {
    frames_.retire(std::move(geometries_[geometry]));
    geometries_.remove(geometry);
  }

  TextureHandle createTexture(const TextureDescription& description) override {
    return textures_.add({.color = transfers_.uploadTexture(description)});
  }

  TextureHandle createTarget(Size size, int samples, TargetFormat format) override {
    return textures_.add(makeTarget(size, samples, format, VK_FORMAT_UNDEFINED));
  }

  void destroyTexture(TextureHandle texture) override {
    frames_.retire(std::move(textures_[texture]));
    textures_.remove(texture);
  }

  void forgetProgram(const ShaderProgram& program) override { recorder_.forgetProgram(program); }

  void resize(Size size, int samples) override {
    // Sizes may come one after another with no frame between them, and old screens must not pile up.
    if (*screen_.framebuffer) frames_.submit();
    frames_.retire(
        std::exchange(screen_, makeTarget(size, samples, TargetFormat::Color,
                                          swapchain_ ? swapchain_->getScreenBlitFormat() : VK_FORMAT_UNDEFINED)));
  }

  void execute(const Pass& pass) override {
    recorder_.record(pass, findTarget(pass.target), static_cast<bool>(pass.target));
  }

  Image readPixels(TextureHandle target) override { return transfers_.download(findTarget(target).color); }

  void present() override {
    if (swapchain_) {
      swapchain_->present(screen_.color);
    } else {
      frames_.submit();
    }
  }

  void finish() override { frames_.finish(); }

 private:
  GpuTexture makeTarget(Size size, int samples, TargetFormat format, VkFormat blitFormat) {
    constexpr std::array kColors = {VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8_UNORM};
    GpuTexture target = renderPasses_.createTarget(allocator_, size,
                                                   {kColors[static_cast<std::size_t>(format)], gpu_.adapter.depthFormat,
                                                    static_cast<VkSampleCountFlagBits>(samples), format},
                                                   blitFormat);
    recorder_.record({.clear = Color{0, 0, 0, 0}}, target, true);
    return target;
  }

  GpuTexture& findTarget(TextureHandle handle) { return handle ? textures_[handle] : screen_; }

  Instance instance_;
  Gpu gpu_;
  MemoryAllocator allocator_{gpu_};
  RenderPasses renderPasses_{gpu_};
  Frames frames_{gpu_, allocator_};
  Transfers transfers_{gpu_, allocator_, frames_};
  GpuGeometries geometries_;
  GpuTextures textures_;
  GpuTexture screen_;
  PassRecorder recorder_{gpu_, allocator_, frames_, transfers_, renderPasses_, geometries_, textures_};
  std::optional<Swapchain> swapchain_;
};

}  // namespace
}  // namespace marsh::vulkan

namespace marsh {

std::unique_ptr<Backend> createVulkanBackend(std::unique_ptr<VulkanPlatform> platform, Logger& logger,
                                             const VulkanOptions& options) {
  return std::make_unique<vulkan::VulkanBackend>(std::move(platform), logger, options);
}

}  // namespace marsh
