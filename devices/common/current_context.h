#pragma once

// A thread cannot bind a GLX context while it holds an EGL one, nor the reverse, and a window beside a headless device
// has one of each.
namespace marsh {

inline constexpr const char* kEglLibrary = "libEGL.so.1";
inline constexpr const char* kGlxLibrary = "libGL.so.1";

/// Each returns whether this thread held such a context.
bool releaseCurrentEglContext();
bool releaseCurrentGlxContext();

using ContextGetter = void* (*)();
/// The function of EGL or GLX that gives this thread's context, which is `current`. Null if neither has it.
ContextGetter findContextGetter(const void* current);

}  // namespace marsh
