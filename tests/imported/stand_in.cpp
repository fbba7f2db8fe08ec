// Takes the place of marshlight_importer, and misbehaves as its argument says.
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

void sleepForLong() {
#ifdef _WIN32
  Sleep(600'000);
#else
  sleep(600);
#endif
}

/// Stops at a gigabyte where no limit is enforced.
int takeMemory() {
  for (int block = 0; block < 64; ++block) {
    void* volatile memory = std::malloc(16 << 20);
    if (memory == nullptr) return 86;
  }
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
#ifdef _WIN32
  _setmode(0, _O_BINARY);
  _setmode(1, _O_BINARY);
#endif
  const std::string mode = arguments[count - 1];
  if (mode == "leave") return 9;
  std::string input;
  for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) input += static_cast<char>(byte);

  if (mode == "echo") std::fwrite(input.data(), 1, input.size(), stdout);
  if (mode == "crash") std::abort();
  if (mode == "sleep") sleepForLong();
  if (mode == "grow") return takeMemory();
  const volatile bool spins = mode == "spin";
  while (spins) {
  }
  while (mode == "flood" && std::fputs("0123456789", stdout) >= 0) {
  }
  return 0;
}
