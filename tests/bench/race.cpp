#include "bench/race.h"

#include <algorithm>
#include <chrono>

namespace marsh::bench {

Result race(std::string_view name, const Contenders& contenders, int rounds) {
  const bool isSlow = std::ranges::any_of(contenders, [](const auto& contender) { return contender->isSlow(); });
  const int warmUpFrames = isSlow ? 1 : 3;
  const int framesPerTurn = isSlow ? 1 : 5;
  std::vector<std::vector<double>> times(contenders.size());
  for (const auto& contender : contenders) {
    for (int frame = 0; frame < warmUpFrames; ++frame) contender->run(frame);
  }
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      const int first = warmUpFrames + round * framesPerTurn;
      for (int frame = first; frame < first + framesPerTurn; ++frame) {
        const auto start = std::chrono::steady_clock::now();
        contenders[index]->run(frame);
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        times[index].push_back(time.count());
      }
    }
  }

  for (std::vector<double>& own : times) std::ranges::sort(own);
  const std::size_t middle = times[0].size() / 2;
  const Outcome ours = contenders[0]->readOutcome();
  Result result{std::string(name), times[0][middle], {}};
  for (std::size_t index = 1; index < contenders.size(); ++index) {
    Contender& peer = *contenders[index];
    const Outcome theirs = peer.readOutcome();
    const Agreement agreement =
        peer.hasOwnLighting() ? compareOutlines(std::get<Image>(ours), std::get<Image>(theirs)) : compare(ours, theirs);
    result.peers.push_back({peer.getName(), times[index][middle], agreement});
  }
  std::ranges::sort(result.peers, {}, &PeerResult::ms);
  return result;
}

}  // namespace marsh::bench
