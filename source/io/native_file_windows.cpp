#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include "io/native_file.h"

namespace marsh {

// MSVCRT's fopen has no "x".
File openFile(const std::filesystem::path& path, OpenMode mode) {
  constexpr int kFlags[] = {_O_RDONLY, _O_WRONLY | _O_CREAT | _O_APPEND, _O_WRONLY | _O_CREAT | _O_EXCL};
  const int descriptor =
      _wopen(path.c_str(), kFlags[static_cast<int>(mode)] | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  if (descriptor < 0) return nullptr;
  File file(_fdopen(descriptor, mode == OpenMode::Read ? "rb" : "wb"));
  if (!file) _close(descriptor);
  return file;
}

std::size_t readAt(std::FILE* file, std::uint64_t offset, std::span<std::uint8_t> bytes, std::error_code& error) {
  constexpr DWORD kLargestRead = 1 << 30;
  const DWORD wanted = bytes.size() < kLargestRead ? static_cast<DWORD>(bytes.size()) : kLargestRead;
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives the handle as an integer.
  auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
  DWORD count = 0;
  if (!ReadFile(handle, bytes.data(), wanted, &count, &place) && GetLastError() != ERROR_HANDLE_EOF) {
    error.assign(static_cast<int>(GetLastError()), std::system_category());
  }
  return count;
}

bool flushToDisk(std::FILE* file) {
  return _commit(_fileno(file)) == 0;
}

// MinGW's std::filesystem::canonical knows neither links, junctions nor network paths.
std::filesystem::path resolveLinks(const std::filesystem::path& path, std::error_code& error) {
  HANDLE handle = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) {
    error.assign(static_cast<int>(GetLastError()), std::system_category());
    return {};
  }
  const std::unique_ptr<void, decltype(&CloseHandle)> owner(handle, &CloseHandle);
  std::wstring name(GetFinalPathNameByHandleW(handle, nullptr, 0, 0), L'\0');
  const DWORD length = GetFinalPathNameByHandleW(handle, name.data(), static_cast<DWORD>(name.size()), 0);
  // The drivers of some RAM disks and shared folders cannot tell. They have no links either.
  if (length == 0 || length >= name.size()) return std::filesystem::canonical(path, error);
  name.resize(length);
  error.clear();

  constexpr std::wstring_view kNetwork = LR"(\\?\UNC\)";
  constexpr std::wstring_view kLocal = LR"(\\?\)";
  return name.starts_with(kNetwork) ? LR"(\\)" + name.substr(kNetwork.size()) : name.substr(kLocal.size());
}

}  // namespace marsh
