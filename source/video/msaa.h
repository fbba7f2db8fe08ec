#pragma once

#include "core/fail.h"

namespace marsh {

/// Only the counts that every driver has, in the same pattern.
inline void checkMsaa(const char* call, int msaa) {
  if (msaa != 1 && msaa != 4) fail("{}: msaa must be 1 or 4, not {}", call, msaa);
}

}  // namespace marsh
