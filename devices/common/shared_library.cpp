#include "common/shared_library.h"

#include <dlfcn.h>

#include "core/fail.h"

namespace marsh {

SharedLibrary::SharedLibrary(const char* name) : SharedLibrary(name, dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
  if (!handle_) fail("cannot load {} ({})", name, dlerror());
}

std::optional<SharedLibrary> SharedLibrary::findLoaded(const char* name) {
  void* handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  if (!handle) return std::nullopt;
  return SharedLibrary(name, handle);
}

void* SharedLibrary::getAddress(const char* function) const {
  void* address = dlsym(handle_, function);
  if (!address) fail("{} is too old: it lacks {}", name_, function);
  return address;
}

}  // namespace marsh
