#pragma once

#include <marshlight/assets/glb_writer.h>

#include <limits>

namespace marsh {

class JobPool;

/// `encodeGlb` on a device's threads, without `checkLoadsAgain`. Its errors give the cause alone.
std::vector<std::uint8_t> writeGlb(const ModelData& model, JobPool& jobs,
                                   const std::function<void(const std::string&)>& warn,
                                   std::uint64_t maxSize = std::numeric_limits<std::uint32_t>::max());

/// Runs the loader on `file`, and hands `use` the model, whose images are blank. If either refuses it, this throws an
/// `Error` that gives the cause alone, and `file` is lost.
void checkLoadsAgain(std::vector<std::uint8_t>& file, JobPool& jobs, const std::function<void(ModelData)>& use = {});

}  // namespace marsh
