#include "assets/imported/importer.h"

#include "assets/imported/answer.h"
#include "assets/imported/zipped_collada.h"
#include "assets/load_context.h"
#include "core/fail.h"
#include "io/disk.h"
#include "io/path.h"

namespace marsh::imported {
namespace {

constexpr std::uint64_t kBaseMemory = std::uint64_t{512} << 20;
constexpr std::uint64_t kMemoryPerFileByte = 256;
constexpr int kBaseSeconds = 5;
constexpr std::size_t kFileBytesPerSecond = 256 << 10;
/// As the loader's progress, which assimp does not tell, approaches 1.
constexpr double kBytesReadPerWait = 500'000;
/// What the system's loader exits with if a library is missing.
constexpr int kNotStartedCode = 127;

}  // namespace

std::string findImporter() {
  const std::filesystem::path running = getRunningProgram();
  const std::filesystem::path built = toDiskPath(getImporterFolder());
  for (const std::filesystem::path& folder : {running.parent_path(), built}) {
    const std::filesystem::path program = folder / fmt::format("marshlight_importer{}", kProgramSuffix);
    if (folder.is_absolute() && isDiskFile(program)) return toUtf8(program);
  }
  if (built.empty()) fail("this format needs marshlight_importer, but Marshlight was built without it and assimp");
  fail("this format needs marshlight_importer, which is neither beside this program nor in {}", getImporterFolder());
}

ChildLimits chooseLimits(const LoadContext& context) {
  const std::size_t size = context.getBytes().size();
  return {.memory = kBaseMemory + kMemoryPerFileByte * size,
          .seconds = kBaseSeconds + static_cast<int>(size / kFileBytesPerSecond),
          .output = context.geometryBudget.getLimit()};
}

ModelData runImporter(const std::string& program, const std::string& extension, const ChildLimits& limits,
                      LoadContext& context, const ZippedCollada* archive) {
  const ByteSpan file = archive != nullptr ? archive->getDocument() : context.getBytes();
  const auto size = static_cast<double>(file.size());
  double guess = 0.0;
  const ChildResult result = runChild(program, extension, file, limits, [&] {
    context.reportProgress(guess / (guess + size + 1.0));
    guess += kBytesReadPerWait;
  });
  if (result.ending == Ending::OutOfTime) {
    fail("it seems damaged: the importer did not finish in {} s, the limit for files of this size", limits.seconds);
  }
  if (result.ending == Ending::TooMuchOutput) {
    fail("it unpacks to more than {} MiB, the limit for files of this size", limits.output >> 20);
  }
  if (result.ending == Ending::Crashed) fail("it seems damaged: the importer crashed on it (code {})", result.code);
  if (result.code == kOutOfMemoryCode) {
    fail("it seems damaged: the importer needs more than {} MiB of memory, the limit for files of this size",
         limits.memory >> 20);
  }
  if (result.code == kNotStartedCode) fail("{} could not start; is the assimp library installed?", program);
  if (result.code != 0) fail("the importer failed with the exit code {}", result.code);
  if (result.output.empty()) fail("it seems damaged: the importer ended with no answer");
  return readAnswer(result.output, context, archive);
}

}  // namespace marsh::imported
