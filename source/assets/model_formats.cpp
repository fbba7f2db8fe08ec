#include "assets/model_formats.h"

#include <marshlight/io/archive_type.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "assets/load_context.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh {
namespace {

/// Those with the weakest signatures come last.
constexpr std::array kFormats = {&kMd2Format,      &kMd3Format,      &kBspFormat,  &kPlyFormat, &kIrrMeshFormat,
                                 &kIrrSceneFormat, &kImportedFormat, &kGltfFormat, &kStlFormat, &kObjFormat};

bool hasExtension(const BuiltInFormat& format, std::string_view extension) {
  return fmt::format(" {} ", format.extensions).find(fmt::format(" {} ", extension)) != std::string::npos;
}

const ModelFormat* findUserFormat(const LoadContext& context, std::string_view extension) {
  for (const ModelFormat& format : std::views::reverse(context.getUserFormats())) {
    const auto matches = [&](const std::string& own) { return toLowerCase(own) == extension; };
    if (std::ranges::any_of(format.extensions, matches)) return &format;
    if (format.recognizes && format.recognizes(context.getBytes())) return &format;
  }
  return nullptr;
}

/// The contents count for more than the name. A file that nothing recognises goes to the loader for its name, which
/// knows best what is wrong with it.
const BuiltInFormat* findBuiltInFormat(ByteSpan bytes, std::string_view extension) {
  const auto* const named =
      std::ranges::find_if(kFormats, [&](const BuiltInFormat* format) { return hasExtension(*format, extension); });
  if (named != kFormats.end() && (*named)->recognizes(bytes)) return *named;
  for (const BuiltInFormat* format : kFormats) {
    // OBJ has no signature, so a guess at it counts for less than a name.
    if (format->recognizes(bytes) && (format != &kObjFormat || named == kFormats.end())) return format;
  }
  return named != kFormats.end() ? *named : nullptr;
}

}  // namespace

ModelData loadInAnyFormat(LoadContext& context) {
  const std::string extension = getFileExtension(context.getPath());
  if (const ModelFormat* format = findUserFormat(context, extension)) return format->load(context);
  const ByteSpan bytes = context.getBytes();
  if (bytes.empty()) fail("the file is empty");
  if (asText(bytes).starts_with("version https://git-lfs")) {
    fail("it is a Git LFS pointer, not the model; fetch that with git lfs pull");
  }
  if (const BuiltInFormat* format = findBuiltInFormat(bytes, extension)) return format->load(context);

  if (isArchive(bytes)) fail("it is an archive; mount it (the tool has --mount), and name a model in it");
  std::string known;
  for (const BuiltInFormat* format : kFormats) known += fmt::format(" {}", format->extensions);
  fail("it is not a model in any of these formats:{}", known);
}

}  // namespace marsh
