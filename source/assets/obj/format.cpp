#include <algorithm>
#include <atomic>
#include <map>

#include "assets/load_context.h"
#include "assets/model_formats.h"
#include "assets/obj/contents.h"
#include "assets/obj/material_table.h"
#include "assets/surfaces/normals.h"
#include "assets/surfaces/plain_parts.h"
#include "assets/surfaces/text_scanner.h"
#include "assets/surfaces/vertex_joiner.h"
#include "core/job_pool.h"
#include "core/text.h"

namespace marsh::obj {
namespace {

/// The elements that become one mesh.
struct PartPlan {
  std::size_t node = 0;
  std::optional<std::size_t> material{};
  Statement::Kind kind = Statement::Kind::Faces;
  std::vector<std::span<const Corner>> runs{};
  std::size_t cornerCount = 0;
};

struct SmoothRun {
  std::span<Corner> corners;
  std::uint32_t group = 0;
};

/// Follows the statements in order, and sorts the elements by node, material and kind.
class PartPlanner {
 public:
  PartPlanner(std::vector<ModelData::Node>& nodes, MaterialTable& materials, Budget& budget)
      : nodes_(nodes), materials_(materials), budget_(budget) {}

  void follow(const Statement& statement, std::span<Corner> corners) {
    switch (statement.kind) {
      case Statement::Kind::Object:
        objectName_ = statement.name;
        objectNode_.reset();
        groupNodes_.clear();
        [[fallthrough]];
      case Statement::Kind::Group:
        groupName_ = statement.kind == Statement::Kind::Group ? std::string_view(statement.name) : "";
        node_.reset();
        break;
      case Statement::Kind::Material:
        material_ = materials_.find(statement.name);
        break;
      case Statement::Kind::Smoothing:
        smoothing_ = findSmoothingGroup(statement.name);
        break;
      case Statement::Kind::Library:
        break;
      default:
        addRun(statement.kind, corners.subspan(statement.begin, statement.end - statement.begin));
    }
  }

  std::vector<PartPlan> parts;
  /// The faces whose normals are still to be worked out.
  std::vector<SmoothRun> smoothRuns;

 private:
  std::uint32_t findSmoothingGroup(std::string_view name) {
    if (name.empty() || name == "0" || equalsIgnoringCase(name, "off")) return 0;
    return smoothingGroups_.try_emplace(name, smoothingGroups_.size() + 1).first->second;
  }

  std::size_t addNode(std::string_view name, std::optional<std::size_t> parent) {
    budget_.spend(kBytesPerModelItem);
    nodes_.push_back({.name = std::string(name), .parent = parent});
    return nodes_.size() - 1;
  }

  /// Only an object or group that has elements gets a node.
  std::size_t findNode() {
    if (!objectNode_ && (!objectName_.empty() || groupName_.empty())) objectNode_ = addNode(objectName_, {});
    if (groupName_.empty() || groupName_ == objectName_) return *objectNode_;
    const auto [known, isNew] = groupNodes_.try_emplace(groupName_);
    if (isNew) known->second = addNode(groupName_, objectName_.empty() ? std::nullopt : objectNode_);
    return known->second;
  }

  void addRun(Statement::Kind kind, std::span<Corner> corners) {
    if (kind == Statement::Kind::Faces && smoothing_ != 0) {
      smoothRuns.push_back({corners, smoothing_});
      kind = Statement::Kind::FacesWithNormals;
    }
    if (!node_) node_ = findNode();
    const auto [known, isNew] = partIndices_.try_emplace({*node_, material_, kind}, parts.size());
    if (isNew) {
      budget_.spend(kBytesPerModelItem);
      parts.push_back({*node_, material_, kind});
    }
    parts[known->second].runs.emplace_back(corners);
    parts[known->second].cornerCount += corners.size();
  }

  std::vector<ModelData::Node>& nodes_;
  MaterialTable& materials_;
  Budget& budget_;
  std::string_view objectName_;
  std::string_view groupName_;
  std::optional<std::size_t> objectNode_;
  std::optional<std::size_t> node_;
  std::optional<std::size_t> material_;
  std::uint32_t smoothing_ = 0;
  std::map<std::string_view, std::size_t> groupNodes_;
  std::map<std::string_view, std::uint32_t> smoothingGroups_;
  std::map<std::tuple<std::size_t, std::optional<std::size_t>, Statement::Kind>, std::size_t> partIndices_;
};

/// Corners at one vertex and in one smoothing group share a normal, also across seams, materials and groups.
void addSmoothNormals(std::span<const SmoothRun> runs, Contents& contents, Budget& budget) {
  if (runs.empty()) return;
  std::size_t cornerCount = 0;
  for (const SmoothRun& run : runs) cornerCount += run.corners.size();
  budget.spend((cornerCount + contents.counts.positions) * sizeof(std::uint32_t));
  VertexJoiner<std::uint32_t> joiner(contents.counts.positions);
  std::vector<std::uint32_t> indices;
  indices.reserve(cornerCount);
  const std::size_t first = contents.counts.normals;
  for (const SmoothRun& run : runs) {
    for (Corner& corner : run.corners) {
      corner.normal = static_cast<std::uint32_t>(first + indices.emplace_back(joiner.add(corner.position, run.group)));
    }
  }
  budget.spend(joiner.getVertices().size() * 4 * sizeof(glm::vec3));
  const std::vector<glm::vec3> normals = computeSmoothNormals(
      joiner.gather([&](const auto& vertex) -> glm::vec3 { return contents.positions[vertex.position]; }), indices);
  contents.counts.normals += normals.size();
  contents.normals.reserve(contents.counts.normals, first);
  std::ranges::copy(normals, &contents.normals[first]);
}

struct Attributes {
  std::uint32_t texCoord;
  std::uint32_t normal;

  bool operator==(const Attributes&) const = default;
};

using CornerJoiner = VertexJoiner<Attributes>;

void gatherVertices(const CornerJoiner& joiner, const Contents& contents, JobPool& jobs, MeshData& mesh) {
  using Vertex = CornerJoiner::Vertex;
  const auto any = [&](const auto& test) { return std::ranges::any_of(joiner.getVertices(), test); };
  const auto hasNormal = [](const Vertex& vertex) { return vertex.traits.normal != kAbsent; };
  const auto hasTexCoord = [](const Vertex& vertex) { return vertex.traits.texCoord != kAbsent; };
  const auto color = [&](const Vertex& vertex) { return contents.colors[vertex.position]; };
  jobs.forEach(4, [&](std::size_t attribute, int /*thread*/) {
    if (attribute == 0) {
      mesh.positions = joiner.gather([&](const Vertex& vertex) { return contents.positions[vertex.position]; });
    } else if (attribute == 1 && any(hasNormal)) {
      mesh.normals = joiner.gather([&](const Vertex& vertex) {
        return hasNormal(vertex) ? contents.normals[vertex.traits.normal] : glm::vec3(0.0f);
      });
    } else if (attribute == 2 && any(hasTexCoord)) {
      mesh.texCoords = joiner.gather([&](const Vertex& vertex) {
        return hasTexCoord(vertex) ? contents.texCoords[vertex.traits.texCoord] : glm::vec2(0.0f);
      });
    } else if (attribute == 3 && !contents.colors.empty()) {
      if (any([&](const Vertex& vertex) { return color(vertex) != glm::vec4(1.0f); })) {
        mesh.colors = joiner.gather(color);
      }
    }
  });
}

MeshData buildMesh(const PartPlan& part, const Contents& contents, CornerJoiner& joiner, LoadContext& context) {
  constexpr std::size_t kBytesPerVertex = 64;
  MeshData mesh;
  if (part.kind == Statement::Kind::Points) mesh.topology = Topology::Points;
  if (part.kind == Statement::Kind::Lines) mesh.topology = Topology::Lines;
  context.geometryBudget.spend(part.cornerCount * sizeof(std::uint32_t));
  mesh.indices.reserve(part.cornerCount);
  joiner.clear();
  joiner.reserve(std::min(part.cornerCount, contents.counts.positions / 4 * 5));
  const bool keepsNormals = part.kind != Statement::Kind::Faces;
  for (const std::span<const Corner> run : part.runs) {
    for (const Corner& corner : run) {
      mesh.indices.push_back(joiner.add(corner.position, {corner.texCoord, keepsNormals ? corner.normal : kAbsent}));
    }
  }
  context.geometryBudget.spend(joiner.getVertices().size() * kBytesPerVertex);
  gatherVertices(joiner, contents, context.jobs, mesh);
  repairNormals(mesh);
  return mesh;
}

std::vector<MeshData> buildMeshes(std::span<const PartPlan> parts, const Contents& contents, LoadContext& context) {
  // Each lane has a table as long as the positions.
  constexpr std::size_t kMaxLanes = 8;
  const auto lanes = std::min<std::size_t>({parts.size(), kMaxLanes, std::size_t(context.jobs.getThreadCount())});
  context.geometryBudget.spend(kMaxLanes * contents.counts.positions * sizeof(std::uint32_t));
  std::vector<MeshData> meshes(parts.size());
  std::atomic<std::size_t> next = 0;
  context.jobs.forEach(lanes, [&](std::size_t /*lane*/, int /*thread*/) {
    CornerJoiner joiner(contents.counts.positions);
    for (std::size_t part = next++; part < parts.size(); part = next++) {
      context.reportProgress(kShareParsed + (1.0 - kShareParsed) * static_cast<double>(part) / parts.size());
      meshes[part] = buildMesh(parts[part], contents, joiner, context);
    }
  });
  return meshes;
}

/// The format has no signature, so this asks for a vertex near the start, after nothing but comments and names.
bool recognizes(ByteSpan bytes) {
  TextScanner text(skipByteOrderMark(asText(bytes)).substr(0, 4096));
  for (; text.findWord(); text.skipLine()) {
    const std::string_view keyword = text.readWord();
    if (keyword == "v" || keyword == "vn" || keyword == "vt") return text.tryReadNumber() && text.tryReadNumber();
    const bool isName =
        keyword == "o" || keyword == "g" || keyword == "s" || keyword == "mtllib" || keyword == "usemtl";
    if (!isName && !keyword.starts_with('#')) break;
  }
  return false;
}

ModelData load(LoadContext& context) {
  std::string converted;
  const std::string_view text = readAsText(context.getBytes(), converted);
  Contents contents = readContents(text, context);

  ModelData model;
  MaterialTable materials(context, text);
  for (const Piece& piece : contents.pieces) {
    for (const Statement& statement : piece.statements) {
      if (statement.kind == Statement::Kind::Library) materials.addLibraries(statement.name);
    }
  }
  PartPlanner planner(model.nodes, materials, context.geometryBudget);
  for (Piece& piece : contents.pieces) {
    for (const Statement& statement : piece.statements) planner.follow(statement, piece.corners);
  }
  addSmoothNormals(planner.smoothRuns, contents, context.geometryBudget);
  model.meshes = buildMeshes(planner.parts, contents, context);

  for (std::size_t index = 0; index < model.meshes.size(); ++index) {
    std::optional<std::size_t>& material = planner.parts[index].material;
    if (!material) continue;
    const std::size_t found = *material;
    material = materials.use(found);
    // A scan holds its colours both in its vertices and in its image, and their product would be too dark.
    MeshData& mesh = model.meshes[index];
    if (materials.hasColorImage(found) && !mesh.texCoords.empty()) mesh.colors = std::vector<glm::vec4>();
  }
  materials.finish(model);
  PlainMaterials plain(model);
  for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
    const PartPlan& part = planner.parts[mesh];
    model.nodes[part.node].parts.push_back({mesh, part.material ? *part.material : plain.choose(model.meshes[mesh])});
  }
  return model;
}

}  // namespace
}  // namespace marsh::obj

const marsh::BuiltInFormat marsh::kObjFormat = {"obj", obj::recognizes, obj::load};
