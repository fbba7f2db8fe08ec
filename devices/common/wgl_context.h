#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "common/windows_api.h"

namespace marsh::win32 {

/// A context for `window`, which is null for a headless device. It stays on a hidden window of its own until its first
/// frame: a pixel format can be set only once and may hide what GDI or Vulkan draw, and OpenGL may yet be turned down.
/// Throws Error with the cause.
std::unique_ptr<GlContext> createWglContext(HWND window, bool vsync);

}  // namespace marsh::win32
