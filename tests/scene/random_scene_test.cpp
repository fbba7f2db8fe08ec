// Random edits, applied both to the engine and to a plain model of it that works everything out from scratch.
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <random>

#include "scene_fixture.h"

namespace marsh::test {
namespace {

struct Twin {
  Ref<Node> node;
  Twin* parent = nullptr;
  std::vector<Twin*> children{};
  glm::vec3 position{0.0f};
  glm::quat rotation{1, 0, 0, 0};
  glm::vec3 scale{1.0f};
  bool visible = true;

  [[nodiscard]] glm::dmat4 getWorld() const {
    const glm::dmat4 local = glm::translate(glm::dmat4(1.0), glm::dvec3(position)) *
                             glm::mat4_cast(glm::normalize(glm::dquat(rotation))) *
                             glm::scale(glm::dmat4(1.0), glm::dvec3(scale));
    return parent ? parent->getWorld() * local : local;
  }
  [[nodiscard]] bool isShown() const { return visible && (!parent || parent->isShown()); }
  [[nodiscard]] bool isUnder(const Twin& top) const { return this == &top || (parent && parent->isUnder(top)); }
};

/// How far outside the view a box is in clip space, by the plane that leaves it out best. Negative if none does.
double getDistanceOutside(const Box& box, const glm::dmat4& toClip) {
  std::array<double, 6> outside;
  outside.fill(std::numeric_limits<double>::infinity());
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec4 clip =
        toClip * glm::dvec4(glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4)), 1);
    const std::array distances = {clip.x - clip.w,  -clip.x - clip.w, clip.y - clip.w,
                                  -clip.y - clip.w, -clip.z,          clip.z - clip.w};
    for (std::size_t plane = 0; plane < 6; ++plane) outside[plane] = std::min(outside[plane], distances[plane]);
  }
  return std::ranges::max(outside);
}

class RandomScenes {
 public:
  RandomScenes(unsigned seed, std::size_t nodeCount, int threads)
      : stages{Stage(threads), Stage(threads)}, random_(seed) {
    twins_.reserve(nodeCount + stages.size());
    for (Stage& stage : stages) twins_.push_back({stage.scene.getRootNode()});
    for (std::size_t index = 0; index < nodeCount; ++index) {
      const Ref<Node> node = pick(8) == 0 ? Node::create() : Ref<Node>(MeshNode::create(meshes_[0]));
      twins_.push_back({node});
      move(twins_.back());
      link(twins_.back(), &twins_[pick(4) == 0 ? pick(twins_.size() - 1) : 0]);
    }
  }

  void edit() {
    Twin& twin = twins_[stages.size() + pick(twins_.size() - stages.size())];
    auto* const meshNode = dynamic_cast<MeshNode*>(twin.node.get());
    const std::size_t choice = pick(12);
    if (choice < 4) move(twin);
    if (choice == 4) twin.node->setVisible(twin.visible = pick(3) != 0);
    if (choice == 5) link(twin, nullptr);
    if (choice == 6) link(twin, &twins_[pick(stages.size())]);
    if (choice == 7) link(twin, &twins_[pick(twins_.size())]);
    if (choice == 8 && meshNode) meshNode->setMesh(meshes_[pick(2)]);
    if (choice == 9 && meshNode) meshNode->setMaterial(materials_[pick(3)]);
    if (choice > 9) checkNode(twins_[pick(twins_.size())]);
  }

  void checkFrame(std::size_t sceneIndex) {
    Stage& stage = stages[sceneIndex];
    const bool orthographic = pick(3) == 0;
    const float farPlane = orthographic || pick(2) == 0 ? 60.0f : std::numeric_limits<float>::infinity();
    const Ref<CameraNode> camera =
        CameraNode::create({.orthographic = orthographic, .height = 20.0f, .nearPlane = 1.0f, .farPlane = farPlane});
    camera->setPosition(vector(pick(2) == 0 ? 10.0f : 70.0f));
    camera->lookAt(vector(5.0f));
    stage.scene.setActiveCamera(camera);
    stage.drawFrame();

    const glm::dmat4 toClip = glm::dmat4(camera->getProjectionMatrix({800, 400})) * glm::dmat4(camera->getViewMatrix());
    std::vector<glm::mat4x3> drawn = stage.getDrawn();
    const auto byPosition = [](const glm::mat4x3& a, const glm::mat4x3& b) {
      return std::tie(a[3].x, a[3].y, a[3].z) < std::tie(b[3].x, b[3].y, b[3].z);
    };
    std::ranges::sort(drawn, byPosition);
    std::size_t shown = 0;
    std::size_t found = 0;
    Box bounds;
    for (const Twin& twin : twins_) {
      const Box box = twin.node->getLocalBounds().transformed(glm::mat4x3(twin.getWorld()));
      if (box.isEmpty() || !twin.isUnder(twins_[sceneIndex]) || !twin.isShown()) continue;
      checkNode(twin);
      ++shown;
      bounds.add(box);
      const bool isDrawn = std::ranges::binary_search(drawn, glm::mat4x3(twin.node->getWorldTransform()), byPosition);
      found += isDrawn ? 1 : 0;
      const double outside = getDistanceOutside(box, toClip);
      ASSERT_TRUE(isDrawn ? outside < 1e-3 : outside > -1e-3) << outside;
    }
    const CullingStatistics& statistics = stage.scene.getCullingStatistics();
    EXPECT_EQ(drawn.size(), found);
    EXPECT_EQ(statistics.drawnMeshNodes, found);
    EXPECT_EQ(statistics.culledMeshNodes, shown - found);
    if (shown > 0) {
      EXPECT_TRUE(isClose(stage.scene.getBounds().min, bounds.min, 1e-2f));
      EXPECT_TRUE(isClose(stage.scene.getBounds().max, bounds.max, 1e-2f));
    }
  }

  std::array<Stage, 2> stages;

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }
  glm::vec3 vector(float reach) {
    std::uniform_real_distribution<float> uniform(-reach, reach);
    return {uniform(random_), uniform(random_), uniform(random_)};
  }

  void move(Twin& twin) {
    twin.node->setPosition(twin.position = vector(12.0f));
    if (pick(2) == 0) twin.node->setRotation(twin.rotation = glm::quat(0.3f, vector(1.0f)));
    if (pick(2) == 0) twin.node->setScale(twin.scale = (vector(0.3f) + 1.0f) * (pick(4) == 0 ? -1.0f : 1.0f));
  }

  static void link(Twin& twin, Twin* parent) {
    if (parent && parent->isUnder(twin)) {
      EXPECT_ANY_THROW(parent->node->addChild(twin.node));
      return;
    }
    if (twin.parent) std::erase(twin.parent->children, &twin);
    twin.parent = parent;
    if (parent) {
      parent->children.push_back(&twin);
      parent->node->addChild(twin.node);
    } else {
      twin.node->removeFromParent();
    }
  }

  static void checkNode(const Twin& twin) {
    const glm::mat4 expected(twin.getWorld());
    const glm::mat4 actual = twin.node->getWorldTransform();
    for (int column = 0; column < 4; ++column) ASSERT_TRUE(isClose(actual[column], expected[column], 1e-3f));
    ASSERT_EQ(twin.node->isVisibleInTree(), twin.isShown());
    const ChildList children = twin.node->getChildren();
    ASSERT_EQ(children.size(), twin.children.size());
    std::size_t index = 0;
    for (const Ref<Node>& child : children) {
      ASSERT_TRUE(child == twin.children[index]->node && child == children[index]);
      ++index;
    }
  }

  std::mt19937 random_;
  std::vector<Twin> twins_;
  std::array<Ref<Mesh>, 2> meshes_ = {createCubeMesh(), createConeMesh({.height = 3.0f, .segments = 5})};
  std::array<Ref<Material>, 3> materials_ = {nullptr, Material::create({.roughness = 1.0f}),
                                             Material::create({.alphaMode = AlphaMode::Blend})};
};

void play(RandomScenes& scenes, int frames, int editsPerFrame) {
  for (int frame = 0; frame < frames && !testing::Test::HasFailure(); ++frame) {
    for (int edit = 0; edit < editsPerFrame; ++edit) scenes.edit();
    scenes.checkFrame(frame % 3 == 2 ? 1 : 0);
  }
}

TEST(RandomScenes, SmallOnesAgreeWithTheModel) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    RandomScenes scenes(seed, 5 + seed * seed / 2, 1);
    play(scenes, 40, 1 + static_cast<int>(seed));
  }
}

TEST(RandomScenes, LargeOnesAgreeWithTheModelAndDrawInOneOrderOnAnyThreads) {
  RandomScenes serial(7, 20'000, 1);
  RandomScenes parallel(7, 20'000, 4);
  for (int round = 0; round < 3; ++round) {
    play(serial, 3, 2000);
    play(parallel, 3, 2000);
    ASSERT_FALSE(serial.stages[0].getDrawn().empty());
    EXPECT_TRUE(serial.stages[0].getDrawn() == parallel.stages[0].getDrawn());
  }
}

}  // namespace
}  // namespace marsh::test
