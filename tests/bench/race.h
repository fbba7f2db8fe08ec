#pragma once

#include "bench/agreement.h"
#include "bench/workloads.h"

namespace marsh::bench {

struct PeerResult {
  std::string name;
  double ms = 0.0;
  Agreement agreement;
};

/// Median times.
struct Result {
  std::string name;
  double oursMs = 0.0;
  /// The fastest comes first.
  std::vector<PeerResult> peers;
};

/// Times the contenders in turns, a few frames each, so that a drift in the machine's speed hits all alike.
Result race(std::string_view name, const Contenders& contenders, int rounds);

void printHeading();
void printResult(const Result& result);
void printSkipped(std::string_view name, std::string_view reason);
void writeJson(std::span<const Result> results, const std::string& path);

}  // namespace marsh::bench
