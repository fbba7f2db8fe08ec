#include "common/shared_library.h"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <vector>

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

void SharedLibrary::keepLoaded(const char* part) {
  using Paths = std::vector<std::string>;
  const auto collect = [](dl_phdr_info* module, std::size_t, void* paths) {
    static_cast<Paths*>(paths)->emplace_back(module->dlpi_name);
    return 0;
  };
  Paths paths;
  dl_iterate_phdr(collect, &paths);
  for (const std::string& path : paths) {
    if (path.find(part) != std::string::npos) findLoaded(path.c_str());
  }
}

void* SharedLibrary::getAddress(const char* function) const {
  void* address = dlsym(handle_, function);
  if (!address) fail("{} is too old: it lacks {}", name_, function);
  return address;
}

}  // namespace marsh
