#pragma once

#include <span>
#include <stdexcept>
#include <string_view>

#include "bench/contender.h"

namespace marsh::bench {

/// Ours first, then its peers.
using Contenders = std::vector<std::unique_ptr<Contender>>;

/// An input or a peer of a workload is absent.
class Skipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Workload {
  std::string_view name;
  /// May throw Skipped.
  Contenders (*prepare)(const Settings& settings);
};

std::span<const Workload> getWorkloads();

// Each of these has a folder of its own.
Contenders prepareLevel(const Settings& settings);
Contenders prepareObjLoading(const Settings& settings);
Contenders prepareThumbnails(const Settings& settings);

/// Throws Skipped if there is none.
void requireDisplay();

}  // namespace marsh::bench
