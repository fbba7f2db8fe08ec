// Times the engine beside its peers. See docs/performance.md.

#include <marshlight/assets/image_io.h>

#include <cxxopts.hpp>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "bench/race.h"
#include "core/fail.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace marsh::bench {
namespace {

cxxopts::Options describeOptions() {
  cxxopts::Options options("marshlight_bench", "Times the engine beside its peers.");
  const auto text = [](const char* fallback) { return cxxopts::value<std::string>()->default_value(fallback); };
  options.add_options(
      "", {{"names", "Workloads", cxxopts::value<std::vector<std::string>>()},
           {"size", "The frame, as WxH", text("1280x720")},
           {"seed", "For textures and placement", cxxopts::value<std::uint32_t>()->default_value("1")},
           {"scale", "Multiplies the number of objects", cxxopts::value<double>()->default_value("1")},
           {"model", "The model for pbr and pbr-shadows",
            text(MARSHLIGHT_SAMPLES "/models/FlightHelmet/FlightHelmet.gltf")},
           {"rounds", "Turns of five frames, or one load", cxxopts::value<int>()->default_value("15")},
           {"threads", "Of the software driver; 0 for all cores", cxxopts::value<int>()->default_value("0")},
           {"simd", "best, avx512, avx2 or baseline", text("best")},
           {"json", "Writes the results to this file", text("")},
           {"pictures", "Writes each contender's last frame to this folder", text("")},
           {"h,help", "Shows this"}});
  options.parse_positional("names");
  options.positional_help("[NAME...]");
  return options;
}

Settings readSettings(const cxxopts::ParseResult& arguments) {
  Settings settings{.seed = arguments["seed"].as<std::uint32_t>(),
                    .scale = arguments["scale"].as<double>(),
                    .rounds = arguments["rounds"].as<int>(),
                    .threads = arguments["threads"].as<int>(),
                    .model = arguments["model"].as<std::string>()};
  if (std::sscanf(arguments["size"].as<std::string>().c_str(), "%dx%d", &settings.size.width, &settings.size.height) !=
      2) {
    throw std::invalid_argument("--size takes WxH");
  }
  const auto simd = parseSimdLevel(arguments["simd"].as<std::string>());
  if (!simd) throw std::invalid_argument("--simd takes best, avx512, avx2 or baseline");
  settings.simd = *simd;
  if (settings.rounds < 1) throw std::invalid_argument("--rounds must be at least 1");
  return settings;
}

std::vector<Workload> chooseWorkloads(const cxxopts::ParseResult& arguments) {
  const std::span<const Workload> all = getWorkloads();
  if (arguments.count("names") == 0) return {all.begin(), all.end()};
  std::vector<Workload> chosen;
  for (const std::string& name : arguments["names"].as<std::vector<std::string>>()) {
    const auto found = std::ranges::find(all, name, &Workload::name);
    if (found == all.end()) throw std::invalid_argument("there is no workload '" + name + "'");
    chosen.push_back(*found);
  }
  return chosen;
}

/// Otherwise llvmpipe loses time in every frame to page faults, on memory that it freed in the one before.
void keepFreedMemory() {
#ifdef __GLIBC__
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

void savePictures(std::string_view workload, const Contenders& contenders, const std::string& folder) {
  for (const auto& contender : contenders) {
    const Outcome outcome = contender->readOutcome();
    if (const auto* picture = std::get_if<Image>(&outcome)) {
      savePng(*picture, fmt::format("{}/{} {}.png", folder, workload, contender->getName()));
    }
  }
}

void run(const cxxopts::ParseResult& arguments) {
  const Settings settings = readSettings(arguments);
  const std::vector<Workload> workloads = chooseWorkloads(arguments);
  const auto& pictures = arguments["pictures"].as<std::string>();
  std::vector<Result> results;
  keepFreedMemory();
  printHeading();
  for (const Workload& workload : workloads) {
    try {
      const Contenders contenders = workload.prepare(settings);
      printResult(results.emplace_back(race(workload.name, contenders, settings.rounds)));
      if (!pictures.empty()) savePictures(workload.name, contenders, pictures);
    } catch (const Skipped& reason) {
      printSkipped(workload.name, reason.what());
    }
  }
  if (const auto& path = arguments["json"].as<std::string>(); !path.empty()) writeJson(results, path);
  for (const Result& result : results) {
    for (const PeerResult& peer : result.peers) {
      if (!peer.agreement.holds)
        fail("{}: {} differs from ours: {}", result.name, peer.name, peer.agreement.description);
    }
  }
}

}  // namespace
}  // namespace marsh::bench

int main(int argc, char** argv) {
  try {
    cxxopts::Options options = marsh::bench::describeOptions();
    const cxxopts::ParseResult arguments = options.parse(argc, argv);
    if (arguments.count("help") != 0) {
      std::fputs(options.help().c_str(), stdout);
    } else {
      marsh::bench::run(arguments);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "marshlight_bench: %s\n", error.what());
    return dynamic_cast<const marsh::Error*>(&error) != nullptr ? 1 : 2;
  }
}
