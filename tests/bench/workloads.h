#pragma once

#include <span>
#include <string_view>

#include "bench/contender.h"

namespace marsh::bench {

/// The software driver first, then its peers. Empty where an input is absent.
using Contenders = std::vector<std::unique_ptr<Contender>>;

struct Workload {
  std::string_view name;
  Contenders (*prepare)(const Settings& settings);
};

std::span<const Workload> getWorkloads();

}  // namespace marsh::bench
