#include "common/shared_library.h"
#include "common/windows_api.h"
#include "core/fail.h"

namespace marsh {

// The search leaves out the working folder, which may be wherever a model was downloaded to.
SharedLibrary::SharedLibrary(const char* name)
    : SharedLibrary(name, LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (!handle_) win32::failWithLastError(std::string("load ") + name);
}

std::optional<SharedLibrary> SharedLibrary::findLoaded(const char* name) {
  HMODULE handle = nullptr;
  if (!GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, name, &handle)) return std::nullopt;
  return SharedLibrary(name, handle);
}

void* SharedLibrary::getAddress(const char* function) const {
  const auto address = GetProcAddress(static_cast<HMODULE>(handle_), function);
  if (!address) fail("{} is too old: it lacks {}", name_, function);
  return reinterpret_cast<void*>(address);
}

}  // namespace marsh
