#include <marshlight/core/error.h>
#include <marshlight/video/mesh.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.h"

namespace marsh::fuzz {
namespace {

const Target& chooseTarget() {
  const char* const name = std::getenv("MARSHLIGHT_FUZZ");
  const auto target = std::ranges::find(getTargets(), name != nullptr ? name : "", &Target::name);
  if (target != getTargets().end()) return *target;
  std::fputs("MARSHLIGHT_FUZZ must name a folder of tests/fuzz/corpus\n", stderr);
  std::_Exit(2);
}

void makeMeshes(ModelData model) {
  for (MeshData& mesh : model.meshes) Mesh::create(std::move(mesh));
}

}  // namespace
}  // namespace marsh::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const marsh::fuzz::Target& target = marsh::fuzz::chooseTarget();
  try {
    target.run(target.name, {data, size}, marsh::fuzz::makeMeshes);
  } catch (const marsh::Error&) {
    return 0;
  }
  return 0;
}
