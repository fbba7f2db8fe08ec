#include <marshlight/assets/image_io.h>
#include <marshlight/io/file_system.h>

#include "assets/imported/b3d.h"
#include "assets/imported/importer.h"
#include "assets/load_state.h"
#include "core/job_pool.h"
#include "fuzz/targets.h"

namespace marsh::fuzz {

/// B3D shares this target, as the one imported format that the engine parses itself.
void runImporterAnswer(std::string_view name, ByteSpan bytes, const ModelUse& use) {
  FileSystem files;
  static const std::vector<std::uint8_t> kPicture = encodePng(Image({2, 2}, {0, 0, 0, 255}));
  files.addMemoryFile("a.png", kPicture);
  files.addMemoryFile(name, {bytes.begin(), bytes.end()});
  JobPool jobs(1);
  LoadState state(files, name, jobs, {.baseGeometryLimit = 4 << 20, .baseImageLimit = 4 << 20});
  LoadContext context(state);
  use(asText(bytes).starts_with("BB3D") ? imported::loadB3d(context) : imported::readAnswer(bytes, context));
}

}  // namespace marsh::fuzz
