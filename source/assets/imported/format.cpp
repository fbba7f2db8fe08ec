#include <algorithm>
#include <iterator>

#include "assets/imported/b3d.h"
#include "assets/imported/importer.h"
#include "assets/imported/zipped_collada.h"
#include "assets/load_context.h"
#include "assets/model_formats.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::imported {
namespace {

using namespace std::string_view_literals;

/// How far into a text file its first telling word may be.
constexpr std::size_t kHeadSize = 8192;
/// How much of the end of a zip archive is searched for the name of a Collada file.
constexpr std::size_t kZipTailSize = 65536;

bool is3ds(std::string_view file) {
  // The main chunk starts with a version, the editor's data or the keyframes.
  const std::string_view first = file.substr(std::min<std::size_t>(6, file.size()), 2);
  return file.starts_with("MM") && (first == "\x02\x00"sv || first == "==" || first == "\x00\xb0"sv);
}

bool isZippedCollada(std::string_view file) {
  if (!file.starts_with("PK\x03\x04")) return false;
  return toLowerCase(file.substr(file.size() - std::min(file.size(), kZipTailSize))).find(".dae") != std::string::npos;
}

/// The usual extension of the file's format, or nothing.
std::string_view identify(ByteSpan bytes) {
  const std::string_view file = skipByteOrderMark(asText(bytes));
  if (file.starts_with("BB3D")) return "b3d";
  if (file.starts_with("xof ")) return "x";
  if (file.starts_with("MS3D000000")) return "ms3d";
  if (file.starts_with("Kaydara FBX Binary")) return "fbx";
  if (is3ds(file)) return "3ds";
  if (isZippedCollada(file)) return "zae";

  // Without its zeros and its mark, the markup of UTF-16 reads as ASCII.
  std::string head;
  std::ranges::remove_copy(file.substr(0, kHeadSize), std::back_inserter(head), '\0');
  const std::size_t start = head.find_first_not_of(" \t\r\n\xfe\xff");
  if (start == std::string::npos) return {};
  if (head[start] == '<' && head.find("<COLLADA") != std::string::npos) return "dae";
  if ((head[start] == ';' || head[start] == 'F') && head.find("FBXHeaderExtension:") != std::string::npos) return "fbx";
  return {};
}

ModelData loadImported(LoadContext& context) {
  std::string extension(identify(context.getBytes()));
  if (extension.empty()) {
    // Only these may start with a comment of any length.
    extension = getFileExtension(context.getPath());
    if (extension != "dae" && extension != "fbx") fail("it does not start as a .{} file does", extension);
  }
  if (extension == "b3d") return loadB3d(context);
  const std::string importer = findImporter();
  if (extension != "zae") return runImporter(importer, extension, chooseLimits(context), context);
  const ZippedCollada archive(context);
  return runImporter(importer, "dae", chooseLimits(context), context, &archive);
}

}  // namespace
}  // namespace marsh::imported

const marsh::BuiltInFormat marsh::kImportedFormat = {"3ds b3d dae fbx ms3d x zae",
                                                     [](ByteSpan bytes) { return !imported::identify(bytes).empty(); },
                                                     imported::loadImported};
