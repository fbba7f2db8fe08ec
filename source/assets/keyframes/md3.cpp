// Quake III's models, and the players that three of them make.

#include <algorithm>
#include <array>
#include <tuple>

#include "assets/bsp/scripts.h"
#include "assets/keyframes/md3_file.h"
#include "assets/keyframes/md3_side_files.h"
#include "assets/load_context.h"
#include "assets/model_formats.h"
#include "assets/texture_table.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::keyframes {
namespace {

/// For a file with no animation.cfg. It is Irrlicht's.
constexpr float kPlainRate = 25.0f;

struct BodyPart {
  std::string_view name;
  /// How the names of the clips that move it alone start, and the clip whose first frame is its rest pose.
  std::string_view clipPrefix;
  std::string_view restClip;
  /// The tag on which the next part hangs.
  std::string_view joint;
};

constexpr auto kBodyParts = std::to_array<BodyPart>({
    {"lower", "LEGS", "LEGS_IDLE", "tag_torso"},
    {"upper", "TORSO", "TORSO_STAND", "tag_head"},
    {"head", "", "", ""},
});

/// Files and surfaces with less detail have names such as "lower_1".
std::string_view removeDetailLevel(std::string_view name) {
  const bool hasLevel = name.size() > 2 && name[name.size() - 2] == '_' && name.back() >= '0' && name.back() <= '9';
  return hasLevel ? name.substr(0, name.size() - 2) : name;
}

/// Of the passes that a script draws, the one that shows the skin: a lit one if there is any, and a reflection last.
const bsp::Stage* findSkinStage(const bsp::Shader& script) {
  const auto rank = [](const bsp::Stage& stage) {
    return std::tuple(stage.imageName.empty(), stage.isReflection, stage.blending.behind == bsp::BlendFactor::One,
                      !stage.usesVertexColor);
  };
  const auto best = std::ranges::min_element(script.stages, {}, rank);
  return best == script.stages.end() || best->imageName.empty() ? nullptr : &*best;
}

/// The first pass decides how a surface lies over what is behind it, unless a later one hides that.
void applyScript(const bsp::Shader& script, const bsp::Stage& skin, ModelData::Material& material) {
  MaterialProperties& properties = material.properties;
  properties.doubleSided = script.doubleSided;
  const auto isOpaque = [](const bsp::Stage& stage) {
    return stage.blending == bsp::Blending() && stage.alphaTest == bsp::AlphaTest::None;
  };
  const bsp::Stage& first = script.stages.front();
  if (std::ranges::none_of(script.stages, isOpaque)) {
    if (first.alphaTest == bsp::AlphaTest::FromHalf || first.alphaTest == bsp::AlphaTest::AboveZero) {
      properties.alphaMode = AlphaMode::Mask;
      if (first.alphaTest == bsp::AlphaTest::AboveZero) properties.alphaCutoff = 1.0f / 255;
    } else if (first.blending == bsp::kMixing) {
      properties.alphaMode = AlphaMode::Blend;
    } else if (first.blending.behind == bsp::BlendFactor::One) {
      properties = {.shading = Shading::Unlit,
                    .alphaMode = AlphaMode::Additive,
                    .doubleSided = script.doubleSided,
                    .castsShadows = false};
    }
  }
  material.baseColorMap->transform.scale = skin.scale;
  if (skin.clamps) material.baseColorMap->sampler = {.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
  if (skin.isReflection) std::swap(material.baseColorMap, material.sphereMap);
}

class Md3Loader {
 public:
  explicit Md3Loader(LoadContext& context) : context_(context), textures_(context) {}

  ModelData load() {
    const std::string stem = getStem(context_.getPath());
    const std::string name(removeDetailLevel(stem));
    Md3File file = readMd3File(context_, context_.getBytes(), kMaxFrames);
    const auto* const part = std::ranges::find(kBodyParts, toLowerCase(name), &BodyPart::name);
    if (part != kBodyParts.end() && !part->joint.empty()) {
      addPlayer(std::move(file), std::span(part, kBodyParts.end()), stem.substr(name.size()));
    } else {
      addFile(std::move(file), stem, {}, nullptr);
    }
    model_.textures = textures_.finish();
    return std::move(model_);
  }

 private:
  /// What `parse` makes of a file beside the model, or nothing if there is none.
  template <class Parse>
  auto readBeside(const std::string& name, const Parse& parse) -> std::optional<decltype(parse(ByteSpan()))> {
    const std::optional<ByteSpan> bytes = context_.readFile(name);
    if (!bytes) return {};
    try {
      return parse(*bytes);
    } catch (const Error& error) {
      fail("{}: {}", name, error.what());
    }
  }

  /// `file` is the first of `parts`. Each brings the next, if it has the tag for it and that file exists.
  void addPlayer(Md3File file, std::span<const BodyPart> parts, const std::string& detailLevel) {
    const auto parseClips = [](ByteSpan bytes) { return parseAnimationFile(asText(bytes)); };
    clips_ = readBeside("animation.cfg", parseClips).value_or(std::vector<FrameClip>());
    std::optional<std::size_t> parent;
    for (;; parts = parts.subspan(1)) {
      const std::size_t node = model_.nodes.size();
      addFile(std::move(file), std::string(parts[0].name), parent, parts.data());
      const auto tags = std::span(model_.nodes).subspan(node + 1);
      const auto joint = std::ranges::find(tags, parts[0].joint, &ModelData::Node::name);
      if (parts.size() == 1 || joint == tags.end()) return;
      parent = node + 1 + (joint - tags.begin());

      // The game never animates a head.
      const auto read = [&](ByteSpan bytes) {
        return readMd3File(context_, bytes, parts.size() == 2 ? 1 : kMaxFrames);
      };
      auto next = readBeside(fmt::format("{}{}.md3", parts[1].name, detailLevel), read);
      if (!next) next = readBeside(fmt::format("{}.md3", parts[1].name), read);
      if (!next) return;
      file = std::move(*next);
    }
  }

  /// Adds a node for the surfaces, and after it a child for each tag.
  void addFile(Md3File file, const std::string& name, std::optional<std::size_t> parent, const BodyPart* part) {
    const auto restClip = std::ranges::find(clips_, part != nullptr ? part->restClip : "", &FrameClip::name);
    const std::uint32_t rest = restClip == clips_.end() ? 0 : std::min(restClip->first, file.frameCount - 1);
    const std::size_t node = model_.nodes.size();
    model_.nodes.push_back({.name = name, .parent = parent, .parts = addSurfaces(file, name, rest)});
    for (const Md3File::Tag& tag : file.tags) {
      model_.nodes.push_back(
          {.name = tag.name, .parent = node, .position = tag.positions[rest], .rotation = tag.rotations[rest]});
    }
    if (file.frameCount == 1) return;

    if (!model_.nodes[node].parts.empty()) model_.nodes[node].morphWeights.resize(file.frameCount);
    if (clips_.empty()) {
      animate({.name = "all", .count = file.frameCount, .framesPerSecond = kPlainRate, .isCycle = true}, file, node);
    }
    for (const FrameClip& clip : clips_) {
      if (clip.name.starts_with("BOTH") || clip.name.starts_with(part->clipPrefix)) animate(clip, file, node);
    }
  }

  std::vector<ModelData::Part> addSurfaces(Md3File& file, std::string_view name, std::uint32_t rest) {
    const auto parseSkin = [](ByteSpan bytes) { return parseSkinFile(asText(bytes)); };
    auto skin = readBeside(fmt::format("{}_default.skin", removeDetailLevel(name)), parseSkin);
    if (!skin) skin = readBeside(fmt::format("{}.skin", removeDetailLevel(name)), parseSkin);
    if (!skin) skin.emplace();

    std::map<std::string, std::optional<bsp::Shader>> scripts;
    for (Md3File::Surface& surface : file.surfaces) {
      auto entry = skin->find(toLowerCase(surface.name));
      if (entry == skin->end()) entry = skin->find(toLowerCase(removeDetailLevel(surface.name)));
      if (entry != skin->end()) surface.shader = entry->second;
      scripts.try_emplace(bsp::toShaderKey(surface.shader));
    }
    bsp::readScripts(context_, scripts);

    std::vector<ModelData::Part> parts;
    for (Md3File::Surface& surface : file.surfaces) {
      const std::optional<bsp::Shader>& script = scripts[bsp::toShaderKey(surface.shader)];
      if (script ? script->stages.empty() : toLowerCase(getStem(surface.shader)) == "nodraw") continue;
      const auto [material, isNew] = materials_.try_emplace(surface.shader, model_.materials.size());
      if (isNew) model_.materials.push_back(makeShaderMaterial(surface.shader, script));
      parts.push_back({model_.meshes.size(), material->second});
      makeFramesRelative(model_.meshes.emplace_back(std::move(surface.mesh)), rest);
    }
    return parts;
  }

  ModelData::Material makeShaderMaterial(const std::string& shader, const std::optional<bsp::Shader>& script) {
    const bsp::Stage* const stage = script ? findSkinStage(*script) : nullptr;
    const std::string& name = stage != nullptr ? stage->imageName : shader;
    std::optional<std::string> picture = findPicture(context_, name);
    if (!picture) picture = findOwnPicture(context_);
    ModelData::Material material = makeSkinMaterial(shader, picture.value_or(name), textures_);
    if (stage != nullptr) applyScript(*script, *stage, material);
    return material;
  }

  /// Adds the channels that move the node of `file` and its tags to the animation with the clip's name.
  void animate(const FrameClip& clip, const Md3File& file, std::size_t node) {
    using Property = ModelData::Channel::Property;
    constexpr std::uint64_t kBytesPerKey = 36;
    context_.geometryBudget.spend((file.tags.size() + 1) *
                                  (2 * sizeof(ModelData::Channel) + (clip.count + 1) * kBytesPerKey));
    const auto found = std::ranges::find(model_.animations, clip.name, &ModelData::Animation::name);
    auto& channels =
        (found != model_.animations.end() ? *found : model_.animations.emplace_back(clip.makeAnimation())).channels;

    ModelData::Channel weights = clip.makeChannel(node, file.frameCount);
    std::size_t tagNode = node;
    for (const Md3File::Tag& tag : file.tags) {
      ++tagNode;
      ModelData::Channel positions{.node = tagNode, .property = Property::Position, .times = weights.times};
      ModelData::Channel rotations{.node = tagNode, .property = Property::Rotation, .times = weights.times};
      for (const std::uint32_t frame : weights.keyTargets) {
        const glm::vec3& position = tag.positions[frame];
        const glm::quat& rotation = tag.rotations[frame];
        positions.values.insert(positions.values.end(), {position.x, position.y, position.z});
        rotations.values.insert(rotations.values.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
      }
      channels.push_back(std::move(positions));
      channels.push_back(std::move(rotations));
    }
    if (!model_.nodes[node].morphWeights.empty()) channels.push_back(std::move(weights));
  }

  LoadContext& context_;
  TextureTable textures_;
  ModelData model_;
  /// From animation.cfg, which only a player has.
  std::vector<FrameClip> clips_;
  /// By shader.
  std::map<std::string, std::size_t> materials_;
};

}  // namespace
}  // namespace marsh::keyframes

const marsh::BuiltInFormat marsh::kMd3Format = {
    "md3", keyframes::isMd3, [](LoadContext& context) { return keyframes::Md3Loader(context).load(); }};
