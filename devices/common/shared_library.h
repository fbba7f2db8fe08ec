#pragma once

#include <optional>

namespace marsh {

/// A system library that is loaded at run time. It is never unloaded, since graphics libraries leave threads and hooks
/// behind that other devices in the process rely on.
class SharedLibrary {
 public:
  /// Throws Error with the library's name and the loader's reason. `name` must outlive this object.
  explicit SharedLibrary(const char* name);
  /// The library, if something in the process has loaded it. From then on it stays loaded.
  static std::optional<SharedLibrary> findLoaded(const char* name);
  /// Keeps the loaded libraries whose paths hold `part`. Mesa's drivers leak their globals whenever they are unloaded.
  static void keepLoaded(const char* part);

  /// Throws Error if the library lacks the function.
  template <class Pointer>
  [[nodiscard]] Pointer get(const char* function) const {
    return reinterpret_cast<Pointer>(getAddress(function));
  }

 private:
  SharedLibrary(const char* name, void* handle) : name_(name), handle_(handle) {}
  [[nodiscard]] void* getAddress(const char* function) const;

  const char* name_;
  void* handle_;
};

}  // namespace marsh

/// Declares a pointer with the name and type of a C function, taken from the SharedLibrary `library` that is in scope.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is being declared.
#define MARSH_IMPORT(function) decltype(&::function) function = library.get<decltype(&::function)>(#function)
