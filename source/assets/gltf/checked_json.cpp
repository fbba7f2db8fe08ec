#include "assets/gltf/checked_json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "assets/gltf/schema.h"
#include "assets/gltf/stored_fields.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 9> kSupportedExtensions = {"EXT_mesh_gpu_instancing",
                                                                  "KHR_lights_punctual",
                                                                  "KHR_materials_clearcoat",
                                                                  "KHR_materials_emissive_strength",
                                                                  "KHR_materials_unlit",
                                                                  "KHR_mesh_quantization",
                                                                  "KHR_node_visibility",
                                                                  "KHR_texture_transform",
                                                                  kOwnExtension};
constexpr std::size_t kMaxQuoteLength = 200;

/// Where a value is. It is spelled out only for an error.
struct Place {
  const Place* parent = nullptr;
  std::string_view key{};
  std::size_t index = 0;

  [[nodiscard]] std::string spell() const {
    if (!parent) return "";
    const std::string outer = parent->spell();
    if (key.empty()) return fmt::format("{}[{}]", outer, index);
    return fmt::format("{}{}{}", outer, outer.empty() ? "" : ".", key);
  }
};

[[noreturn]] void refuse(const Json& value, const Place& place, std::string_view wanted) {
  if (value.is_array()) fail("{} must be {}, not a list of {}", place.spell(), wanted, value.size());
  const std::string found = value.is_object() ? "an object" : value.dump().substr(0, kMaxQuoteLength);
  fail("{} must be {}, not {}", place.spell(), wanted, found);
}

/// JSON does not tell 1.0 from 1, but tinygltf does.
bool toCount(Json& value) {
  if (value.is_number_unsigned()) return true;
  const double number = value.is_number() ? value.get<double>() : -1.0;
  if (number < 0.0 || number > 0x1p53 || number != std::floor(number)) return false;
  value = static_cast<std::uint64_t>(number);
  return true;
}

/// Holds a document to its rules, and drops what they do not name.
class Checker {
 public:
  explicit Checker(const Json& root) : root_(root) {}

  void check(Json& value, const Rule& rule, const Place& place) const {
    try {
      checkKind(value, rule, place);
    } catch (const Error&) {
      if (!rule.isDispensable) throw;
      value = nullptr;
    }
  }

 private:
  void checkKind(Json& value, const Rule& rule, const Place& place) const {
    const auto expect = [&](bool holds, std::string_view wanted) {
      if (!holds) refuse(value, place, wanted);
    };
    switch (rule.kind) {
      case Rule::Kind::Object:
        expect(value.is_object(), "an object");
        checkMembers(value, rule, place);
        break;
      case Rule::Kind::Dictionary:
        expect(value.is_object(), "an object");
        for (auto& [key, entry] : value.get_ref<Json::object_t&>()) check(entry, rule.inner.front(), {&place, key});
        break;
      case Rule::Kind::List:
        expect(value.is_array(), "a list");
        checkEntries(value, rule, place);
        break;
      case Rule::Kind::Text:
        expect(value.is_string(), "text");
        break;
      case Rule::Kind::Flag:
        expect(value.is_boolean(), "true or false");
        break;
      case Rule::Kind::Number:
        expect(value.is_number() && std::abs(value.get<double>()) <= std::numeric_limits<float>::max(),
               "a finite number");
        // In an extension, tinygltf would cut a whole number to 32 bits.
        if (std::abs(value.get<double>()) > std::numeric_limits<int>::max()) value = value.get<double>();
        break;
      case Rule::Kind::Count:
        if (!toCount(value) || value.get<std::uint64_t>() > rule.most)
          refuse(value, place, fmt::format("a whole number from 0 to {}", rule.most));
        break;
      case Rule::Kind::Index:
        checkIndex(value, rule, place);
        break;
      case Rule::Kind::Choice:
        checkChoice(value, rule, place);
        break;
    }
  }

  void checkMembers(Json& object, const Rule& rule, const Place& place) const {
    auto& members = object.get_ref<Json::object_t&>();
    std::erase_if(members, [&](const auto& member) {
      return member.second.is_null() || std::ranges::count(rule.inner, member.first, &Rule::key) == 0;
    });
    for (const Rule& inner : rule.inner) {
      const auto member = members.find(inner.key);
      if (member != members.end()) {
        check(member->second, inner, {&place, inner.key});
      } else if (inner.isRequired) {
        fail("{} has no {}", place.spell(), inner.key);
      }
    }
  }

  void checkEntries(Json& list, const Rule& rule, const Place& place) const {
    if (list.size() < rule.least || list.size() > rule.most) {
      refuse(list, place,
             rule.least == rule.most ? fmt::format("a list of {}", rule.most)
                                     : fmt::format("a list within the limit of {} to {}", rule.least, rule.most));
    }
    for (std::size_t i = 0; i < list.size(); ++i) check(list[i], rule.inner.front(), {&place, {}, i});
  }

  void checkIndex(Json& value, const Rule& rule, const Place& place) const {
    const auto target = root_.find(rule.target);
    const std::size_t size = target == root_.end() ? 0 : target->size();
    if (!toCount(value) || value.get<std::uint64_t>() >= size)
      refuse(value, place, fmt::format("the index of one of the {} {}", size, rule.target));
  }

  static void checkChoice(Json& value, const Rule& rule, const Place& place) {
    const bool isCode = rule.choices.front().find_first_not_of("0123456789") == std::string_view::npos;
    if (isCode ? toCount(value) : value.is_string()) {
      const std::string word = isCode ? std::to_string(value.get<std::uint64_t>()) : value.get<std::string>();
      if (std::ranges::count(rule.choices, word) != 0) return;
    }
    std::string wanted;
    for (const std::string_view choice : rule.choices)
      wanted += fmt::format("{} {}", wanted.empty() ? "one of" : ",", choice);
    refuse(value, place, wanted);
  }

  const Json& root_;
};

Json parse(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    // The message starts with an identifier in brackets, and may end with megabytes of the text.
    const std::string_view message = error.what();
    fail("damaged JSON: {}", message.substr(message.find(' ') + 1, kMaxQuoteLength));
  }
}

void checkVersion(Json& root) {
  if (!root.is_object() || !root["asset"].is_object() || !root["asset"].contains("version")) {
    fail("it is not a glTF file: its JSON has no asset.version");
  }
  const Json& version = root["asset"]["version"];
  const std::string text = version.is_string() ? version.get<std::string>() : version.dump();
  if (text != "2" && !text.starts_with("2.")) fail("glTF version {} is not supported, only 2.0", text);
  const Json& least = root["asset"]["minVersion"];
  if (!least.is_null() && least != "2.0") fail("it needs glTF version {}, but only 2.0 is supported", least.dump());
}

/// Whether the engine saved the file.
bool checkStoredVersion(Json& root) {
  Json& extensions = root["extensions"];
  if (!extensions.contains(kOwnExtension)) return false;
  Json& stored = extensions[kOwnExtension];
  if (!stored.contains("version") || !toCount(stored["version"]) || stored["version"] == 0) {
    fail("its {} extension has no version of 1 or more", kOwnExtension);
  }
  if (const auto version = stored["version"].get<std::uint64_t>(); version > kStoredVersion) {
    fail("a later Marshlight saved it, with version {} of {}; this one reads up to version {}", version, kOwnExtension,
         kStoredVersion);
  }
  return true;
}

std::string listUnsupported(const Json& extensions) {
  std::string unsupported;
  for (const Json& extension : extensions) {
    const std::string name = extension.is_string() ? extension.get<std::string>() : extension.dump();
    if (std::ranges::count(kSupportedExtensions, name) == 0) unsupported += (unsupported.empty() ? "" : ", ") + name;
  }
  return unsupported.substr(0, 4 * kMaxQuoteLength);
}

template <class T>
std::optional<T> take(Json& object, const char* key) {
  Json& member = object[key];
  if (member.is_null()) return {};
  if constexpr (std::is_same_v<T, std::string>) {
    return std::move(member.get_ref<std::string&>());
  } else {
    return member.get<T>();
  }
}

constexpr const char* kLightsPointer = "/extensions/KHR_lights_punctual/lights";

/// Rules count indices into top-level lists alone.
void hoistLights(Json& root) {
  const Json::json_pointer pointer(kLightsPointer);
  Json lights = root.contains(pointer) ? std::move(root[pointer]) : Json();
  root["lights"] = std::move(lights);
}

/// Hands tinygltf what it insists on: each light and camera with the member that its type names.
void completeLightsAndCameras(Json& root) {
  for (Json& light : root["lights"]) light.emplace("spot", Json::object());
  Json lights = std::move(root["lights"]);
  root[Json::json_pointer(kLightsPointer)] = std::move(lights);

  for (Json& camera : root["cameras"]) {
    if (!camera.is_null() && camera.contains(camera["type"].get<std::string>())) continue;
    // The loader warns of this lens, as of any other that cannot be used.
    camera["type"] = "perspective";
    camera["perspective"] = {{"yfov", 0}, {"znear", 0}};
  }
}

/// tinygltf gives a sampler its animation's extensions in place of its own, but reads its extras well.
void moveSamplerExtensionsToExtras(Json& root) {
  for (Json& animation : root["animations"]) {
    for (Json& sampler : animation["samplers"]) {
      if (sampler.contains("extensions")) sampler["extras"] = std::move(sampler["extensions"][kOwnExtension]);
    }
  }
}

}  // namespace

CheckedJson checkJson(std::string_view text) {
  Json root = parse(text);
  checkVersion(root);
  const bool isSaved = checkStoredVersion(root);
  if (const std::string required = listUnsupported(root["extensionsRequired"]); !required.empty()) {
    fail("it requires an extension that is not supported: {}", required);
  }
  CheckedJson checked{.ignoredExtensions = listUnsupported(root["extensionsUsed"])};
  hoistLights(root);
  Checker(root).check(root, isSaved ? describeSavedSchema() : describeSchema(), {});
  completeLightsAndCameras(root);
  if (isSaved) moveSamplerExtensionsToExtras(root);

  for (Json& buffer : root["buffers"]) {
    checked.buffers.push_back({take<std::string>(buffer, "uri"), *take<std::size_t>(buffer, "byteLength")});
  }
  for (Json& image : root["images"]) {
    checked.images.push_back({take<std::string>(image, "name").value_or(""), take<std::string>(image, "uri"),
                              take<std::size_t>(image, "bufferView")});
  }
  root.erase("buffers");
  root.erase("images");

  Json& views = root["bufferViews"];
  for (Json& accessor : root["accessors"]) {
    if (!accessor.contains("bufferView")) accessor["bufferView"] = views.size();
  }
  views.push_back(Json{{"buffer", 0}, {"byteLength", 0}});
  checked.text = root.dump();
  return checked;
}

}  // namespace marsh::gltf
