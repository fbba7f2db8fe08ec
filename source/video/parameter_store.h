#pragma once

#include <marshlight/shader/shader_interface.h>

#include <algorithm>
#include <array>
#include <deque>
#include <span>

namespace marsh {

/// Copies of the values of users' shaders, for the draws that wait. It keeps its memory when it is cleared.
class ParameterStore {
 public:
  /// The copy stays in its place until `clear`.
  std::span<const std::uint32_t> keep(std::span<const std::uint32_t> words) {
    if (std::ranges::equal(words, last_)) return last_;
    if (used_ % kPageWords + words.size() > kPageWords) used_ += kPageWords - used_ % kPageWords;
    if (used_ / kPageWords == pages_.size()) pages_.emplace_back();
    std::uint32_t* const copy = pages_[used_ / kPageWords].data() + used_ % kPageWords;
    std::ranges::copy(words, copy);
    used_ += words.size();
    return last_ = {copy, words.size()};
  }

  void clear() {
    used_ = 0;
    last_ = {};
  }

 private:
  static constexpr std::size_t kPageWords = 4 * kMaxShaderParameterBytes / sizeof(std::uint32_t);

  std::deque<std::array<std::uint32_t, kPageWords>> pages_;
  std::size_t used_ = 0;
  std::span<const std::uint32_t> last_;
};

}  // namespace marsh
