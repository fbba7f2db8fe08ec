#pragma once

#include <marshlight/video/surface.h>

#include "common/current_context.h"
#include "sdl/window.h"

namespace marsh::sdl {

/// SDL remembers which context it bound and will not bind it again, though a headless device may have taken the
/// thread since. This puts SDL's memory right.
class GlBinding {
 public:
  /// Frees the thread, so that SDL can make a context.
  explicit GlBinding(const Session& sdl) : sdl_(sdl) { release(); }

  /// Call once SDL has made its context.
  void adopt();
  /// Call before SDL binds or uses a context.
  void reconcile() const;

 private:
  void release() const;

  const Session& sdl_;
  ContextGetter getCurrent_ = nullptr;
};

std::unique_ptr<GlContext> createGlContext(AppWindow& window, bool vsync);

}  // namespace marsh::sdl
