#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <utility>

#include "bench/race.h"
#include "core/fail.h"

namespace marsh::bench {

void printHeading() {
  fmt::print("{:<12} {:>8}  {:<18} {:>8} {:>8}  {}\n", "workload", "ours ms", "peer", "peer ms", "ratio", "agreement");
}

void printResult(const Result& result) {
  std::string start = fmt::format("{:<12} {:>8.3f}", result.name, result.oursMs);
  for (const PeerResult& peer : result.peers) {
    fmt::print("{:<21}  {:<18} {:>8.2f} {:>7.2f}x  {}\n", std::exchange(start, ""), peer.name, peer.ms,
               peer.ms / result.oursMs, peer.agreement.description);
  }
  std::fflush(stdout);
}

void printSkipped(std::string_view name, std::string_view reason) {
  fmt::print("{:<12} skipped: {}\n", name, reason);
}

void writeJson(std::span<const Result> results, const std::string& path) {
  // JSON has no infinity, which is what equal pictures score.
  constexpr double kEqualPictures = 100.0;
  auto rows = nlohmann::ordered_json::array();
  for (const Result& result : results) {
    const PeerResult& peer = result.peers.front();
    rows.push_back({{"name", result.name},
                    {"ours_ms", result.oursMs},
                    {"peer", peer.name},
                    {"peer_ms", peer.ms},
                    {"ratio", peer.ms / result.oursMs},
                    {"psnr", nullptr},
                    {"agreement", peer.agreement.description}});
    if (peer.agreement.psnr) rows.back()["psnr"] = std::min(*peer.agreement.psnr, kEqualPictures);
  }
  std::ofstream file(path);
  if (!(file << rows.dump(2) << '\n').flush()) fail("cannot write {}", path);
}

}  // namespace marsh::bench
