#include "outputs.h"

#include <fmt/core.h>
#include <marshlight/core/error.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <vector>

namespace marsh::cli {
namespace {

namespace fs = std::filesystem;

fs::path toPath(const std::string& utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

/// Files on the disk, each with a label, which are known again under any other name or link.
class KnownFiles {
 public:
  /// Does nothing if there is no such file.
  void add(const fs::path& path, const std::string& label) {
    if (const auto key = getKey(path)) files_.insert({*key, {path, label}});
  }

  [[nodiscard]] const std::string* find(const fs::path& path) const {
    const auto key = getKey(path);
    if (!key) return nullptr;
    for (auto [file, end] = files_.equal_range(*key); file != end; ++file) {
      std::error_code missing;
      if (fs::equivalent(file->second.first, path, missing)) return &file->second.second;
    }
    return nullptr;
  }

 private:
  /// Saves comparing each file with all the others.
  static std::optional<std::uintmax_t> getKey(const fs::path& path) {
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(path, missing);
    return missing ? std::nullopt : std::optional(size);
  }

  std::multimap<std::uintmax_t, std::pair<fs::path, std::string>> files_;
};

KnownFiles listInputs(const Arguments& arguments, const Ref<ModelNode>& model) {
  KnownFiles inputs;
  const auto add = [&](const std::optional<std::string>& path, const std::string& label) {
    if (!path) return;
    inputs.add(toPath(*path), label);
    for (const std::string& folder : arguments.mounts) inputs.add(toPath(folder) / toPath(*path), label);
  };
  add(arguments.file, "the input");
  add(arguments.environment, "the environment");
  for (const std::string& mount : arguments.mounts) inputs.add(toPath(mount), "a mounted archive");
  if (!model) return inputs;
  for (const std::string& path : model->getReferencedFiles())
    inputs.add(toPath(path), "a texture or buffer of the input");
  return inputs;
}

/// Whether two paths are one place for a file, which need not be there yet.
bool isSamePlace(const fs::path& first, const fs::path& second) {
  const auto getName = [](const fs::path& path) {
    std::u8string name = path.filename().u8string();
#ifdef _WIN32
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
#endif
    return name;
  };
  const auto getFolder = [](const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; };
  std::error_code missing;
  return fs::equivalent(first, second, missing) ||
         (getName(first) == getName(second) && fs::equivalent(getFolder(first), getFolder(second), missing));
}

void checkFrame(const Arguments& arguments, const KnownFiles& inputs, std::optional<int> frame) {
  std::vector<std::pair<const char*, fs::path>> earlier;
  for (const auto& [output, pattern] : arguments.outputs) {
    const char* const flag = output == Output::Scene ? "" : kOutputKinds.at(static_cast<std::size_t>(output)).flag;
    const std::string name = output == Output::Names ? pattern : numberPath(pattern, frame);
    const fs::path path = toPath(name);
    if (const std::string* const input = inputs.find(path)) {
      throw Error(fmt::format("{}: the output would overwrite {}; choose another name", name, *input));
    }
    for (const auto& [otherFlag, other] : earlier) {
      if (isSamePlace(path, other)) throw UsageError(fmt::format("--{} and --{} both write {}", otherFlag, flag, name));
    }
    earlier.emplace_back(flag, path);
  }
}

}  // namespace

bool OutputKind::allows(const std::string& path) const {
  std::string ending = path.substr(std::min(path.rfind('.'), path.size()));
  std::ranges::transform(ending, ending.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return !ending.empty() && std::ranges::find(endings, ending) != endings.end();
}

std::string numberPath(const std::string& path, std::optional<int> frame) {
  if (!frame) return path;
  const std::size_t ending = path.rfind('.');
  return fmt::format("{}_{:06}{}", path.substr(0, ending), *frame, path.substr(ending));
}

void checkOutputs(const Arguments& arguments, const Ref<ModelNode>& model, const std::optional<FrameRange>& frames) {
  const KnownFiles inputs = listInputs(arguments, model);
  if (!frames) {
    checkFrame(arguments, inputs, std::nullopt);
    return;
  }
  for (int frame = frames->first; frame <= *frames->last; ++frame) checkFrame(arguments, inputs, frame);
}

}  // namespace marsh::cli
