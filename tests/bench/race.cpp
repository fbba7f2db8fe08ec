#include "bench/race.h"

#include <algorithm>
#include <chrono>

#include "support/psnr.h"

namespace marsh::bench {

Result race(std::string_view name, const Contenders& contenders, int rounds) {
  constexpr int kWarmUpFrames = 3;
  constexpr int kFramesPerTurn = 5;
  std::vector<std::vector<double>> times(contenders.size());
  for (const auto& contender : contenders) {
    for (int frame = -kWarmUpFrames; frame < 0; ++frame) contender->draw(frame);
  }
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      for (int frame = round * kFramesPerTurn; frame < (round + 1) * kFramesPerTurn; ++frame) {
        const auto start = std::chrono::steady_clock::now();
        contenders[index]->draw(frame);
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        times[index].push_back(time.count());
      }
    }
  }

  std::vector<double> medians;
  for (std::vector<double>& own : times) {
    std::ranges::sort(own);
    medians.push_back(own[own.size() / 2]);
  }
  const auto fastest = std::min_element(medians.begin() + 1, medians.end());
  Contender& peer = *contenders[fastest - medians.begin()];
  return {std::string(name), medians[0], peer.getName(), *fastest,
          test::psnr(contenders[0]->readPixels(), peer.readPixels())};
}

}  // namespace marsh::bench
