#pragma once

#include <fmt/core.h>
#include <marshlight/core/error.h>

#include <utility>

namespace marsh {

/// Throws an Error with a formatted message.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace marsh
