#pragma once

#include <cstddef>

// A test program that has allocations.cpp among its sources counts all of its `new` and `delete`.

namespace marsh::test {

std::size_t getAllocationCount();
/// The bytes that are in use, with what malloc adds to each block.
std::size_t getHeapBytes();

}  // namespace marsh::test
