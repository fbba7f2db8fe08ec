#ifdef MARSHLIGHT_HAS_IRRLICHT

#include <limits>

#include "bench/irrlicht_stage.h"
#include "bench/peers.h"

namespace marsh::bench {
namespace {

class IrrlichtObjects final : public Contender {
 public:
  IrrlichtObjects(Objects scene, Size size)
      : Contender("Irrlicht OpenGL"), scene_(std::move(scene)), stage_(irr::video::EDT_OPENGL, size, scene_.farPlane) {
    static_cast<void>(stage_.addNodes(scene_));
  }

  void run(int frame) override { stage_.draw(scene_.cameraAt(frame), glm::vec3(0.0f)); }
  Outcome readOutcome() override { return stage_.readPixels(); }

 private:
  Objects scene_;
  IrrlichtStage stage_;
};

class IrrlichtGraph final : public Contender {
 public:
  IrrlichtGraph(Graph graph, Size size)
      : Contender("Irrlicht"),
        graph_(std::move(graph)),
        stage_(irr::video::EDT_NULL, size, graph_.cubes.farPlane),
        nodes_(stage_.addNodes(graph_.cubes)) {}

  void run(int frame) override {
    const glm::vec3 offset = Graph::offsetAt(frame);
    const irr::core::vector3df rotation(0.0f, glm::degrees(Graph::angleAt(frame)), 0.0f);
    for (std::size_t index = 0; graph_.moves && index < nodes_.size(); ++index) {
      nodes_[index]->setPosition(toIrrlicht(graph_.cubes.objects[index].position + offset));
      nodes_[index]->setRotation(rotation);
    }
    const glm::vec3 eye = graph_.cameraAt(frame);
    stage_.draw(eye, {eye.x, eye.y, 0.0f});
  }

  Outcome readOutcome() override { return stage_.getTrianglesDrawn() / (graph_.cubes.mesh.indices.size() / 3); }

 private:
  Graph graph_;
  IrrlichtStage stage_;
  std::vector<irr::scene::ISceneNode*> nodes_;
};

class IrrlichtCrowd final : public Contender {
 public:
  IrrlichtCrowd(Crowd crowd, Size size)
      : Contender("Irrlicht OpenGL"),
        crowd_(std::move(crowd)),
        stage_(irr::video::EDT_OPENGL, size, crowd_.characters.farPlane) {
    irr::video::SMaterial material = stage_.makeMaterial(crowd_.characters.texture);
    material.NormalizeNormals = true;
    for (const Objects::Object& character : crowd_.characters.objects) {
      // Irrlicht skins a mesh that is shared twice a frame for each node, and a node's own mesh once.
      irr::scene::ISkinnedMesh* const mesh = createMesh(material);
      nodes_.push_back(stage_.getScene().addAnimatedMeshSceneNode(mesh));
      mesh->drop();
      nodes_.back()->setAnimationSpeed(0.0f);
      IrrlichtStage::place(*nodes_.back(), character);
    }
  }

  void run(int frame) override {
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      nodes_[index]->setCurrentFrame(crowd_.timeAt(index, frame) * Crowd::kKeySteps);
    }
    stage_.draw(crowd_.characters.cameraAt(frame), glm::vec3(0.0f));
  }

  Outcome readOutcome() override { return stage_.readPixels(); }

 private:
  [[nodiscard]] irr::scene::ISkinnedMesh* createMesh(const irr::video::SMaterial& material) const {
    const MeshData& data = crowd_.characters.mesh;
    irr::scene::ISkinnedMesh* const mesh = stage_.getScene().createSkinnedMesh();
    irr::scene::SSkinMeshBuffer* const buffer = mesh->addMeshBuffer();
    fillBuffer(data, buffer->Vertices_Standard, buffer->Indices);
    buffer->Material = material;
    for (const Crowd::Joint& source : crowd_.joints) {
      auto* const joint = mesh->addJoint(source.parent < 0 ? nullptr : mesh->getAllJoints()[source.parent]);
      joint->Animatedposition = toIrrlicht(crowd_.offsetFromParent(source));
      joint->LocalMatrix.setTranslation(joint->Animatedposition);
      // A node stops a step short of the last key, so there is one more. Joints turn by the inverse of a key.
      for (int step = 0; step <= Crowd::kKeySteps + 1; ++step) {
        const glm::quat key = source.rotations[step % Crowd::kKeySteps];
        *mesh->addRotationKey(joint) = {static_cast<float>(step), {-key.x, -key.y, -key.z, key.w}};
      }
    }
    for (irr::u32 vertex = 0; vertex < data.positions.size(); ++vertex) {
      for (int slot = 0; slot < 4; ++slot) {
        if (data.jointWeights[vertex][slot] == 0.0f) continue;
        auto* const weight = mesh->addWeight(mesh->getAllJoints()[data.joints[vertex][slot]]);
        weight->buffer_id = 0;
        weight->vertex_id = vertex;
        weight->strength = data.jointWeights[vertex][slot];
      }
    }
    mesh->finalize();
    return mesh;
  }

  Crowd crowd_;
  IrrlichtStage stage_;
  std::vector<irr::scene::IAnimatedMeshSceneNode*> nodes_;
};

class IrrlichtPicker final : public Contender {
 public:
  IrrlichtPicker(Terrain terrain, Size size)
      : Contender("Irrlicht octree"), terrain_(std::move(terrain)), stage_(irr::video::EDT_NULL, size, 1000.0f) {
    // Its selectors read only 16-bit indices, so the terrain comes in pieces.
    constexpr std::size_t kCornersInPiece = 60000;
    irr::scene::SMesh mesh;
    const MeshData& data = terrain_.mesh;
    for (std::size_t first = 0; first < data.indices.size(); first += kCornersInPiece) {
      auto* const buffer = new irr::scene::SMeshBuffer;
      for (std::size_t corner = first; corner < std::min(first + kCornersInPiece, data.indices.size()); ++corner) {
        buffer->Indices.push_back(static_cast<irr::u16>(corner - first));
        buffer->Vertices.push_back({toIrrlicht(data.positions[data.indices[corner]]), {}, {}, {}});
      }
      mesh.addMeshBuffer(buffer);
      buffer->drop();
    }
    irr::scene::ISceneNode* const node = stage_.getScene().addEmptySceneNode();
    selector_ = stage_.getScene().createOctreeTriangleSelector(&mesh, node);
    node->setTriangleSelector(selector_);
    selector_->drop();
  }

  void run(int frame) override {
    distances_.clear();
    for (const auto& [from, to] : terrain_.raysAt(frame)) {
      irr::core::vector3df point;
      irr::core::triangle3df triangle;
      irr::scene::ISceneNode* node = nullptr;
      const bool hits = stage_.getScene().getSceneCollisionManager()->getCollisionPoint(
          {toIrrlicht(from), toIrrlicht(to)}, selector_, point, triangle, node);
      distances_.push_back(hits ? point.getDistanceFrom(toIrrlicht(from)) : std::numeric_limits<float>::infinity());
    }
  }

  Outcome readOutcome() override { return distances_; }

 private:
  Terrain terrain_;
  IrrlichtStage stage_;
  irr::scene::ITriangleSelector* selector_;
  HitDistances distances_;
};

}  // namespace

std::unique_ptr<Contender> createIrrlichtPeer(const Crowd& crowd, Size size) {
  return std::make_unique<IrrlichtCrowd>(crowd, size);
}

std::unique_ptr<Contender> createIrrlichtPeer(const Terrain& terrain, Size size) {
  return std::make_unique<IrrlichtPicker>(terrain, size);
}

std::unique_ptr<Contender> createIrrlichtPeer(const Objects& scene, Size size) {
  return std::make_unique<IrrlichtObjects>(scene, size);
}

std::unique_ptr<Contender> createIrrlichtPeer(const Graph& graph, Size size) {
  return std::make_unique<IrrlichtGraph>(graph, size);
}

}  // namespace marsh::bench

#endif
