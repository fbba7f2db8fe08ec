#include "support/allocations.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocationCount = 0;
std::atomic<std::size_t> heapBytes = 0;

std::size_t getFootprint(void* memory) {
#ifdef _WIN32
  return memory ? _msize(memory) + sizeof(std::size_t) : 0;
#else
  return memory ? malloc_usable_size(memory) + sizeof(std::size_t) : 0;
#endif
}

}  // namespace

std::size_t marsh::test::getAllocationCount() {
  return allocationCount;
}

std::size_t marsh::test::getHeapBytes() {
  return heapBytes;
}

// The other forms of new and delete call these, but for the aligned ones.
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  void* const memory = std::malloc(std::max<std::size_t>(size, 1));
  ++allocationCount;
  heapBytes += getFootprint(memory);
  return memory;
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  heapBytes -= getFootprint(memory);
  std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
  operator delete(memory);
}
