#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "video/backend.h"

namespace marsh {

class Logger;

enum class GlRenderers : std::uint8_t { Any, GpuOnly };

/// Throws Error if the context cannot run the engine, or if it draws on the CPU and `accepted` is GpuOnly.
std::unique_ptr<Backend> createOpenGLBackend(std::unique_ptr<GlContext> context, Logger& logger, GlRenderers accepted);

}  // namespace marsh
