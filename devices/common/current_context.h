#pragma once

// A thread cannot bind a GLX context while it holds an EGL one, nor the reverse, and a window beside a headless device
// has one of each.
namespace marsh {

inline constexpr const char* kEglLibrary = "libEGL.so.1";
inline constexpr const char* kGlxLibrary = "libGL.so.1";

/// Each returns whether this thread held such a context.
bool releaseCurrentEglContext();
bool releaseCurrentGlxContext();

}  // namespace marsh
