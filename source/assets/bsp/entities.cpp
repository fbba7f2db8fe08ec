#include "assets/bsp/entities.h"

#include <fmt/core.h>

#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>
#include <map>

#include "assets/bsp/words.h"
#include "assets/load_context.h"
#include "core/fail.h"

namespace marsh::bsp {
namespace {

/// A player's eyes are this far above the origin, which is 24 units above the feet.
constexpr float kEyeHeight = 26.0f;
/// The game's 90 degrees across a screen of 4:3.
constexpr float kVerticalFieldOfView = 1.287f;

struct Entity {
  std::string_view className{};
  std::string_view name{};
  std::string_view target{};
  std::string_view model{};
  std::optional<glm::vec3> origin{};
  /// Degrees: down, left and clockwise.
  glm::vec3 angles{0.0f};

  void set(std::string_view key, std::string_view value) {
    if (key == "classname") className = value;
    if (key == "targetname") name = value;
    if (key == "target") target = value;
    if (key == "model") model = value;
    if (key == "origin") origin = Words(value).nextVector();
    if (key == "angles") angles = Words(value).nextVector();
    if (key == "angle") angles = {0.0f, Words(value).nextNumber(), 0.0f};
  }
};

enum class Viewpoint : std::uint8_t { Spawn, TeamSpawn, Intermission, None };

Viewpoint getViewpoint(const Entity& entity) {
  const std::string name = toLowerCase(entity.className);
  if (name == "info_player_deathmatch" || name == "info_player_start") return Viewpoint::Spawn;
  if (name == "info_player_intermission") return Viewpoint::Intermission;
  const bool isTeams = name.starts_with("team_ctf_") && (name.ends_with("spawn") || name.ends_with("player"));
  return isTeams ? Viewpoint::TeamSpawn : Viewpoint::None;
}

std::vector<Entity> readEntities(LoadContext& context, std::string_view text) {
  std::vector<Entity> entities;
  Words words(text);
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (word != "{") fail("entity {} does not start with a brace", entities.size());
    context.geometryBudget.spend(sizeof(Entity) + sizeof(ModelData::Node));
    Entity entity;
    for (std::string_view key = words.next(); key != "}"; key = words.next()) {
      const std::string_view value = words.next();
      if (value.empty() || value == "}") fail("entity {} is cut short", entities.size());
      entity.set(toLowerCase(Words::unquote(key)), Words::unquote(value));
    }
    if (entity.className != "worldspawn") entities.push_back(entity);
  }
  return entities;
}

/// Turns -Z to where the angles point.
glm::quat toRotation(const glm::vec3& angles) {
  return glm::angleAxis(glm::radians(angles.y - 90.0f), glm::vec3(0, 1, 0)) *
         glm::angleAxis(glm::radians(-angles.x), glm::vec3(1, 0, 0)) *
         glm::angleAxis(glm::radians(-angles.z), glm::vec3(0, 0, 1));
}

glm::vec3 toAngles(const glm::vec3& direction) {
  const float pitch = std::atan2(-direction.z, std::hypot(direction.x, direction.y));
  return glm::degrees(glm::vec3(pitch, std::atan2(direction.y, direction.x), 0.0f));
}

std::optional<std::size_t> findBrushModel(const Entity& entity, const LevelFile& file) {
  if (!entity.model.starts_with('*')) return {};
  const float index = Words(entity.model.substr(1)).nextNumber();
  if (index < 1.0f || index >= static_cast<float>(file.models.size())) {
    fail("a {} uses the model {}, but there are only {}", entity.className, entity.model, file.models.size());
  }
  return static_cast<std::size_t>(index);
}

void addCameras(std::span<const Entity> entities, std::size_t firstNode, ModelData& model) {
  std::map<std::string_view, glm::vec3> targets;
  for (const Entity& entity : entities) {
    if (!entity.name.empty() && entity.origin) targets.try_emplace(entity.name, *entity.origin);
  }
  for (const Viewpoint kind : {Viewpoint::Spawn, Viewpoint::TeamSpawn, Viewpoint::Intermission}) {
    for (std::size_t index = 0; index < entities.size(); ++index) {
      const Entity& entity = entities[index];
      if (getViewpoint(entity) != kind || entity.model.starts_with('*')) continue;
      ModelData::Node& node = model.nodes[firstNode + index];
      node.camera = model.cameras.size();
      model.cameras.push_back({.name = node.name, .fieldOfView = kVerticalFieldOfView});
      if (kind != Viewpoint::Intermission) {
        node.position.y += kEyeHeight * kMetresPerUnit;
      } else if (const auto target = targets.find(entity.target); target != targets.end()) {
        node.rotation = toRotation(toAngles(target->second - entity.origin.value_or(glm::vec3(0.0f))));
      }
    }
  }
}

}  // namespace

std::vector<BrushEntity> addEntities(LoadContext& context, const LevelFile& file, ModelData& model) {
  const std::vector<Entity> entities = readEntities(context, file.entities);
  const std::size_t group = model.nodes.size();
  model.nodes.push_back({.name = "entities"});
  std::vector<BrushEntity> brushEntities;
  for (const Entity& entity : entities) {
    ModelData::Node node{.name = fmt::format("{}{}{}", entity.className, entity.name.empty() ? "" : ":", entity.name),
                         .parent = group,
                         .position = toMetres(entity.origin.value_or(glm::vec3(0.0f)))};
    if (const std::optional<std::size_t> index = findBrushModel(entity, file)) {
      // Without an origin its brushes lie where they are in the world. Its angle is the way that it moves.
      const BrushModel& brushes = file.models[*index];
      if (!entity.origin) node.position = toMetres((brushes.min + brushes.max) / 2.0f);
      if (!entity.className.starts_with("trigger_")) {
        brushEntities.push_back({model.nodes.size(), *index, entity.origin ? glm::vec3(0.0f) : -node.position});
      }
    } else {
      node.rotation = toRotation(entity.angles);
    }
    model.nodes.push_back(std::move(node));
  }
  addCameras(entities, group + 1, model);
  return brushEntities;
}

}  // namespace marsh::bsp
