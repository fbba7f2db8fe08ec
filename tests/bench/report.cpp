#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

#include "bench/race.h"
#include "core/fail.h"

namespace marsh::bench {

void printHeading() {
  fmt::print("{:<10} {:>9}  {:<18} {:>9} {:>7} {:>8}\n", "workload", "ours ms", "fastest peer", "peer ms", "ratio",
             "PSNR dB");
}

void printResult(const Result& result) {
  fmt::print("{:<10} {:>9.2f}  {:<18} {:>9.2f} {:>6.2f}x {:>8.1f}\n", result.name, result.oursMs, result.peer,
             result.peerMs, result.getRatio(), result.psnr);
  std::fflush(stdout);
}

void writeJson(std::span<const Result> results, const std::string& path) {
  // JSON has no infinity, which is what equal pictures score.
  constexpr double kEqualPictures = 100.0;
  auto rows = nlohmann::ordered_json::array();
  for (const Result& result : results) {
    rows.push_back({{"name", result.name},
                    {"ours_ms", result.oursMs},
                    {"peer", result.peer},
                    {"peer_ms", result.peerMs},
                    {"ratio", result.getRatio()},
                    {"psnr", std::min(result.psnr, kEqualPictures)}});
  }
  std::ofstream file(path);
  if (!(file << rows.dump(2) << '\n').flush()) fail("cannot write {}", path);
}

}  // namespace marsh::bench
