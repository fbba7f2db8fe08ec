#pragma once

#include <marshlight/assets/glb_writer.h>

#include <limits>

namespace marsh {

class JobPool;

/// `encodeGlb` on a device's threads. Its errors give the cause alone.
std::vector<std::uint8_t> writeGlb(const ModelData& model, JobPool& jobs,
                                   const std::function<void(const std::string&)>& warn,
                                   std::uint64_t maxSize = std::numeric_limits<std::uint32_t>::max());

}  // namespace marsh
