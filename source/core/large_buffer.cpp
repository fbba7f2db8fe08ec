#include "core/large_buffer.h"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace marsh {

void FreeAligned::operator()(void* memory) const {
  ::operator delete(memory, std::align_val_t{alignment});
}

std::unique_ptr<void, FreeAligned> allocateAligned(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  void* memory = ::operator new(bytes, std::align_val_t{alignment});
#ifdef __linux__
  if (alignment == kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {memory, FreeAligned{alignment}};
}

}  // namespace marsh
