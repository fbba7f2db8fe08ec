#pragma once

#include "bench/workloads.h"

namespace marsh::bench {

/// Median times, for the software driver and its fastest peer.
struct Result {
  std::string name;
  double oursMs = 0.0;
  std::string peer;
  double peerMs = 0.0;
  /// Of the peer's picture against ours, in decibels.
  double psnr = 0.0;

  [[nodiscard]] double getRatio() const { return peerMs / oursMs; }
};

/// Times the contenders in turns, a few frames each, so that a drift in the machine's speed hits all alike.
Result race(std::string_view name, const Contenders& contenders, int rounds);

void printHeading();
void printResult(const Result& result);
void writeJson(std::span<const Result> results, const std::string& path);

}  // namespace marsh::bench
