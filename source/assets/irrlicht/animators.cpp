#include "assets/irrlicht/animators.h"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace marsh::irrlicht {
namespace {

using Channel = ModelData::Channel;

/// In a second. What is slower stands still, so that its period cannot overflow.
constexpr double kSlowestMotion = 1e-6;

Path makeStill(const glm::vec3& point) {
  return {{{.point = point}}};
}

Path readCircle(const Attributes& animator) {
  glm::dvec3 axis = animator.getTriple("Direction");
  if (glm::length(axis) < 1e-6) axis = {0.0, 1.0, 0.0};
  // Which way the circle starts and runs is set in Irrlicht's space.
  const glm::dvec3 second = glm::normalize(glm::cross(axis.y != 0.0 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0), axis));
  const glm::dvec3 first = glm::normalize(glm::cross(second, axis));
  const float radius = animator.getNumber("Radius", 0.0f);
  const float otherRadius = animator.getNumber("RadiusEllipsoid", 0.0f);
  return Path::makeCircle(animator.getVector("Center"), mirror(first) * radius,
                          mirror(second) * (otherRadius == 0.0f ? radius : otherRadius),
                          animator.getNumber("Speed", 0.001f) * 1000.0);
}

Path readStraight(const Attributes& animator) {
  const glm::vec3 start = animator.getVector("Start");
  const glm::vec3 end = animator.getVector("End");
  const float milliseconds = animator.getNumber("TimeForWay", 0.0f);
  if (milliseconds < 1.0f) return makeStill(end);
  const double seconds = milliseconds / 1000.0;
  const glm::vec3 velocity = (end - start) / static_cast<float>(seconds);
  Path path{{{0.0, velocity, start, velocity}, {seconds, velocity, end, -velocity}}, animator.getBool("Loop", false)};
  if (animator.getBool("PingPong", false)) path.keys.push_back({2.0 * seconds, -velocity, start, velocity});
  return path;
}

std::optional<Path> readSpline(const Attributes& animator) {
  std::vector<glm::vec3> points;
  for (const Attributes::Entry& entry : animator.getEntries()) {
    if (entry.name == fmt::format("Point{}", points.size() + 1)) {
      points.push_back(Attributes(std::vector{entry}).getVector(entry.name));
    }
  }
  if (points.empty()) return {};
  const float speed = animator.getNumber("Speed", 1.0f);
  const std::size_t count = points.size();
  if (count == 1 || speed < kSlowestMotion) return makeStill(points.front());

  // Files from before there was a choice always loop.
  Path path{.loops = animator.getBool("Loop", true)};
  const float tightness = animator.getNumber("Tightness", 0.5f);
  const auto addKey = [&](std::size_t index, float senseBefore, float senseAfter) {
    const glm::vec3 velocity = (points[(index + 1) % count] - points[(index + count - 1) % count]) * tightness * speed;
    const double time = static_cast<double>(path.keys.size()) / speed;
    path.keys.push_back({time, velocity * senseBefore, points[index], velocity * senseAfter});
  };
  const bool returns = path.loops && animator.getBool("PingPong", false);
  for (std::size_t index = 0; index < count; ++index) addKey(index, 1.0f, returns && index == count - 1 ? -1.0f : 1.0f);
  if (returns) {
    for (std::size_t index = count - 1; index-- > 0;) addKey(index, -1.0f, -1.0f);
  } else if (path.loops) {
    addKey(0, 1.0f, 1.0f);
  }
  return path;
}

glm::quat turnAbout(int axis, double degrees) {
  // The mirror reverses the turns about X and Y.
  glm::dvec3 direction(0.0);
  direction[axis] = axis == 2 ? 1.0 : -1.0;
  return glm::quat(glm::angleAxis(glm::radians(degrees), direction));
}

void addRotationKey(Channel& channel, double time, const glm::quat& rotation) {
  channel.times.push_back(static_cast<float>(time));
  channel.values.insert(channel.values.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
}

std::size_t addOnPath(SceneParts& parts, ModelData::Node node, const std::optional<Path>& path) {
  if (path) node.position = path->keys.front().point;
  const std::size_t index = parts.addNode(std::move(node));
  if (path && path->keys.size() > 1) parts.addChannel(path->toChannel(index, Channel::Property::Position, 3));
  return index;
}

glm::dvec3 interpolate(const Path::Key& from, const Path::Key& to, double share) {
  const double rest = 1.0 - share;
  const glm::dvec3 bend = glm::dvec3(from.velocityAfter) * rest - glm::dvec3(to.velocityBefore) * share;
  return glm::mix(glm::dvec3(from.point), glm::dvec3(to.point), share * share * (3.0 - 2.0 * share)) +
         bend * (share * rest * (to.time - from.time));
}

glm::quat faceAlong(const glm::dvec3& way, const glm::dvec3& up) {
  const glm::dvec3 forward = glm::normalize(way);
  for (const glm::dvec3& top : {up, glm::dvec3(1, 0, 0), glm::dvec3(0, 1, 0)}) {
    const glm::dvec3 right = glm::cross(forward, glm::normalize(top));
    if (!(glm::length(right) > 1e-4)) continue;
    const glm::dvec3 side = glm::normalize(right);
    return glm::quat(glm::quat_cast(glm::dmat3(side, glm::cross(side, forward), -forward)));
  }
  return {1.0f, 0.0f, 0.0f, 0.0f};
}

}  // namespace

Path Path::makeCircle(const glm::vec3& center, const glm::vec3& first, const glm::vec3& second, double speed) {
  if (std::abs(speed) < kSlowestMotion) return makeStill(center + first);
  // With these, the spline is within a ten-thousandth of the radius.
  constexpr int kArcs = 16;
  Path path{.loops = true};
  for (int key = 0; key <= kArcs; ++key) {
    const double time = 2.0 * std::numbers::pi * key / kArcs / std::abs(speed);
    const auto cosine = static_cast<float>(std::cos(time * speed));
    const auto sine = static_cast<float>(std::sin(time * speed));
    const glm::vec3 velocity = (second * cosine - first * sine) * static_cast<float>(speed);
    path.keys.push_back({time, velocity, center + first * cosine + second * sine, velocity});
  }
  return path;
}

Channel Path::toChannel(std::size_t node, Channel::Property property, int width) const {
  Channel channel{.node = node,
                  .property = property,
                  .interpolation = Channel::Interpolation::CubicSpline,
                  .period = loops ? keys.back().time : 0.0};
  for (const Key& key : keys) {
    channel.times.push_back(static_cast<float>(key.time));
    for (const glm::vec3& vector : {key.velocityBefore, key.point, key.velocityAfter}) {
      for (int axis = 0; axis < width; ++axis) channel.values.push_back(vector[axis]);
    }
  }
  return channel;
}

Motion::Motion(const std::vector<Attributes>& animators, LoadContext& context) {
  // Each turn adds to the node's angles, but each path sets its position, so the last one wins.
  for (const Attributes& animator : animators) {
    const std::string_view type = animator.getText("Type");
    if (type == "rotation") {
      spin += glm::dvec3(animator.getTriple("Rotation")) * 100.0;
    } else if (type == "flyCircle") {
      path = readCircle(animator);
    } else if (type == "flyStraight") {
      path = readStraight(animator);
    } else if (type == "followSpline") {
      if (std::optional<Path> spline = readSpline(animator)) path = std::move(spline);
    } else if (!type.starts_with("camera")) {
      context.warn(fmt::format("animators of the type \"{}\" are left out", type));
    }
  }
}

glm::quat toRotation(const glm::vec3& angles) {
  return turnAbout(2, angles.z) * turnAbout(1, angles.y) * turnAbout(0, angles.x);
}

std::size_t addMovingNode(SceneParts& parts, ModelData::Node node, const glm::vec3& angles, const Motion& motion) {
  const auto spins = [&](int axis) { return std::abs(motion.spin[axis]) >= kSlowestMotion; };
  const glm::vec3 scale = std::exchange(node.scale, glm::vec3(1.0f));
  // Z is the outermost turn. Each node takes a run of the axes, of which at most one spins.
  for (int outer = 2;;) {
    int inner = outer;
    int spinning = spins(outer) ? outer : -1;
    while (inner > 0 && !(spinning >= 0 && spins(inner - 1))) {
      if (spins(--inner)) spinning = inner;
    }
    const auto rotationAfter = [&](double degrees) {
      glm::quat rotation(1.0f, 0.0f, 0.0f, 0.0f);
      for (int axis = outer; axis >= inner; --axis) {
        rotation *=
            turnAbout(axis, angles[axis] + (axis == spinning ? std::copysign(degrees, motion.spin[axis]) : 0.0));
      }
      return rotation;
    };
    node.rotation = rotationAfter(0.0);
    if (inner == 0) node.scale = scale;
    const std::size_t index = outer == 2 ? addOnPath(parts, node, motion.path) : parts.addNode(node);
    if (spinning >= 0) {
      const double period = 360.0 / std::abs(motion.spin[spinning]);
      Channel channel{.node = index, .property = Channel::Property::Rotation, .period = period};
      for (int key = 0; key <= 4; ++key) addRotationKey(channel, period * key / 4.0, rotationAfter(90.0 * key));
      parts.addChannel(std::move(channel));
    }
    if (inner == 0) return index;
    outer = inner - 1;
    node = {.parent = index};
  }
}

std::size_t addWatchingNode(SceneParts& parts, ModelData::Node node, const glm::vec3& target, const glm::vec3& up,
                            const Motion& motion) {
  const glm::dmat4 toParent = glm::inverse(parts.getWorld(node.parent));
  const glm::dvec3 seen = narrow(toParent * glm::dvec4(target, 1.0));
  const glm::dvec3 top = narrow(toParent * glm::dvec4(up, 0.0));
  node.rotation = faceAlong(seen - glm::dvec3(motion.path ? motion.path->keys.front().point : node.position), top);
  const std::size_t index = addOnPath(parts, std::move(node), motion.path);
  if (!motion.path || motion.path->keys.size() == 1) return index;

  const std::vector<Path::Key>& keys = motion.path->keys;
  const int steps = std::max(static_cast<int>(256 / keys.size()), 8);
  Channel channel{
      .node = index, .property = Channel::Property::Rotation, .period = motion.path->loops ? keys.back().time : 0.0};
  for (std::size_t key = 1; key < keys.size(); ++key) {
    for (int step = key == 1 ? 0 : 1; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      addRotationKey(channel, glm::mix(keys[key - 1].time, keys[key].time, share),
                     faceAlong(seen - interpolate(keys[key - 1], keys[key], share), top));
    }
  }
  parts.addChannel(std::move(channel));
  return index;
}

}  // namespace marsh::irrlicht
