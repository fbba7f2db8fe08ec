#pragma once

#include <string>

#include "arguments.h"

namespace marsh::cli {

/// Stores the value of the flag with this long name, in `arguments` that have their command. Throws `UsageError`.
void applyFlag(const std::string& flag, const std::string& value, Arguments& arguments);

}  // namespace marsh::cli
