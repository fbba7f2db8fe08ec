#pragma once

#include <optional>

#include "bench/contender.h"

namespace marsh::bench {

/// How alike two outcomes of one kind are.
struct Agreement {
  /// For pictures, in decibels.
  std::optional<double> psnr{};
  std::string description{};
  /// False if the two cannot have done the same work.
  bool holds = false;
};

Agreement compare(const Outcome& ours, const Outcome& theirs);
/// Goes by which pixels differ from the top left one, which is taken as the background.
Agreement compareOutlines(const Image& ours, const Image& theirs);

}  // namespace marsh::bench
