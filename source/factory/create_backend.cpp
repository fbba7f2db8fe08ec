#include <marshlight/factory/port.h>

#include <mutex>

#include "core/fail.h"
#include "factory/driver_unavailable.h"
#include "null/null_backend.h"
#include "opengl/opengl_backend.h"
#include "software/software_backend.h"
#include "vulkan/vulkan_backend.h"

namespace marsh {
namespace {

struct BackendRequest {
  const CreationParameters& parameters;
  Surface& surface;
  JobPool& jobs;
  Logger& logger;
};

std::unique_ptr<Backend> openBackend(DriverType type, const BackendRequest& request) {
  const bool gpuOnly = request.parameters.driver == DriverType::Auto;
  switch (type) {
    case DriverType::OpenGL:
      return createOpenGLBackend(request.surface.createGlContext(), request.logger,
                                 gpuOnly ? GlRenderers::GpuOnly : GlRenderers::Any);
    case DriverType::Software:
      return createSoftwareBackend(request.surface.createPixelPresenter(), request.jobs, request.parameters.simd);
    case DriverType::Null:
      return createNullBackend();
    case DriverType::Vulkan:
      return createVulkanBackend(request.surface.createVulkanPlatform(), request.logger,
                                 {.vsync = request.parameters.vsync, .gpuOnly = gpuOnly});
    case DriverType::Auto:
      break;
  }
  fail("{} is not a DriverType", static_cast<int>(type));
}

std::unique_ptr<Backend> openNamedBackend(DriverType type, const BackendRequest& request) {
  try {
    return openBackend(type, request);
  } catch (const Error& error) {
    throw DriverUnavailable(type, error.what());
  }
}

std::unique_ptr<Backend> openBestBackend(const BackendRequest& request) {
  for (const DriverType type : {DriverType::Vulkan, DriverType::OpenGL}) {
    try {
      return openBackend(type, request);
    } catch (const Error& error) {
      request.logger.log(LogLevel::Info, fmt::format("not using the {} driver: {}", toString(type), error.what()));
    }
  }
  return openNamedBackend(DriverType::Software, request);
}

}  // namespace

std::unique_ptr<Backend> createBackend(const CreationParameters& parameters, Surface& surface, JobPool& jobs,
                                       Logger& logger) {
  // Graphics libraries set themselves up on first use, and not all of them bear two threads doing that at once.
  static std::recursive_mutex starting;
  const std::scoped_lock lock(starting);
  const BackendRequest request{parameters, surface, jobs, logger};
  auto backend =
      parameters.driver == DriverType::Auto ? openBestBackend(request) : openNamedBackend(parameters.driver, request);
  logger.log(LogLevel::Info,
             fmt::format("using the {} driver: {}", toString(backend->getType()), backend->getDescription()));
  return backend;
}

}  // namespace marsh
