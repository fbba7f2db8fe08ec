#include "video/pose_buffer.h"

#include "core/fail.h"
#include "core/finite.h"
#include "video/mesh_upload.h"
#include "video/used_weights.h"

namespace marsh {
namespace {

/// Instances say in floats where their poses start.
constexpr std::size_t kMaxRows = std::size_t{1} << 24;

}  // namespace

std::optional<glm::vec2> PoseBuffer::add(const Mesh& mesh, const Pose& pose) {
  const std::vector<MorphTarget>& targets = mesh.getData().morphTargets;
  const std::span joints = pose.joints.first(pose.joints.empty() ? 0 : mesh.getJointCount());
  const std::size_t targetCount = std::min(targets.size(), pose.morphWeights.size());
  const std::size_t room = 3 * joints.size() + 1 + targetCount;
  if (rows_.size() + room > kMaxRows) fail("drawMesh: the poses of one view have more than {} joints", kMaxRows / 3);

  glm::vec4* const first = rows_.reserve(room);
  glm::vec4* next = first;
  for (const glm::mat4x3& joint : joints) {
    for (int row = 0; row < 3; ++row) *next++ = {joint[0][row], joint[1][row], joint[2][row], joint[3][row]};
  }
  glm::vec4* const list = next++;
  std::size_t start = 0;
  std::size_t counted = 0;
  forEachUsedWeight(pose, targetCount, [&](std::size_t target, float weight) {
    for (const MorphTarget& unused : std::span(targets).subspan(counted, target - counted)) {
      start += unused.positions.size() + unused.normals.size() + unused.tangents.size();
    }
    counted = target + 1;
    glm::vec4 entry(-1.0f, -1.0f, -1.0f, weight);
    int part = 0;
    for (const std::vector<glm::vec3>* offsets : listOffsets(targets[target])) {
      if (!offsets->empty()) entry[part] = static_cast<float>(start);
      start += offsets->size();
      ++part;
    }
    *next++ = entry;
  });
  *list = glm::vec4(static_cast<float>(next - list - 1));
  if (!std::all_of(first, next, [](const glm::vec4& row) { return isFinite(row); })) return std::nullopt;

  const glm::vec2 starts(rows_.size(), rows_.size() + 3 * joints.size());
  rows_.commit(static_cast<std::size_t>(next - first));
  return starts;
}

}  // namespace marsh
