#pragma once

#include <stdexcept>

namespace marsh {

/// What the engine throws. The message names the file or the call, and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace marsh
