#include "common/current_context.h"

#include <EGL/egl.h>

#include <utility>

#include "common/shared_library.h"

namespace marsh {

bool releaseCurrentEglContext() {
  const auto egl = SharedLibrary::findLoaded(kEglLibrary);
  if (!egl) return false;
  EGLDisplay display = egl->get<PFNEGLGETCURRENTDISPLAYPROC>("eglGetCurrentDisplay")();
  return display &&
         egl->get<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

// The types are spelled out so that the headless device needs no X11 header.
bool releaseCurrentGlxContext() {
  const auto glx = SharedLibrary::findLoaded(kGlxLibrary);
  if (!glx) return false;
  void* display = glx->get<void* (*)()>("glXGetCurrentDisplay")();
  return display && glx->get<int (*)(void*, unsigned long, void*)>("glXMakeCurrent")(display, 0, nullptr);
}

ContextGetter findContextGetter(const void* current) {
  for (const auto& [name, function] :
       {std::pair{kEglLibrary, "eglGetCurrentContext"}, std::pair{kGlxLibrary, "glXGetCurrentContext"}}) {
    const auto library = SharedLibrary::findLoaded(name);
    if (!library || !current) continue;
    if (const auto getter = library->get<ContextGetter>(function); getter() == current) return getter;
  }
  return nullptr;
}

}  // namespace marsh
