#pragma once

#include <gtest/gtest.h>
#include <marshlight/core/error.h>

#include <initializer_list>
#include <string_view>

namespace marsh::test {

/// Passes when `call` throws a marsh::Error whose message holds each of `words`.
template <class Call>
testing::AssertionResult failsWith(const Call& call, std::initializer_list<std::string_view> words) {
  try {
    call();
  } catch (const Error& error) {
    for (const std::string_view word : words) {
      if (std::string_view(error.what()).find(word) == std::string_view::npos) {
        return testing::AssertionFailure() << "\"" << error.what() << "\" lacks \"" << word << "\"";
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "no marsh::Error was thrown";
}

}  // namespace marsh::test
