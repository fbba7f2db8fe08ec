#include <algorithm>
#include <numbers>
#include <random>
#include <string>

#include "scene_fixture.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
/// So many that work which grows with the square would pass the suite's time limit.
constexpr std::size_t kMany = 500'000;

Ref<Node> makeFamily(std::string_view letters) {
  Ref<Node> parent = Node::create();
  for (const char letter : letters) {
    const Ref<Node> child = Node::create();
    child->setName(std::string(1, letter));
    parent->addChild(child);
  }
  return parent;
}

std::string spell(const Ref<Node>& parent) {
  std::string letters;
  for (const Ref<Node>& child : parent->getChildren()) letters += child->getName();
  return letters;
}

std::vector<Ref<Node>> makeMany() {
  std::vector<Ref<Node>> nodes(kMany);
  std::ranges::generate(nodes, Node::create);
  return nodes;
}

TEST(Node, KeepsTheOrderOfItsChildren) {
  const Ref<Node> parent = makeFamily("abcde");
  parent->removeChild(parent->findByName("b"));
  parent->addChild(parent->findByName("a"));
  makeFamily("")->addChild(parent->findByName("d"));
  EXPECT_EQ(spell(parent), "cea");
  EXPECT_EQ(parent->getChildren()[1]->getName(), "e");
  EXPECT_EQ(parent->getChildren().back()->getParent(), parent.get());
  EXPECT_TRUE(failsWith([&] { parent->getChildren()[3]; }, {"no child 3"}));
}

TEST(Node, VisitsEachChildOnceWhileSiblingsComeAndGo) {
  const Ref<Node> parent = makeFamily("abcdefgh");
  std::string visited;
  for (const Ref<Node>& child : parent->getChildren()) {
    if (child->getName() == "a") parent->findByName("b")->removeFromParent();
    child->removeFromParent();
    visited += child->getName();
    if (child->getName() >= "g") parent->addChild(child);
  }
  EXPECT_EQ(visited, "acdefgh");
  EXPECT_EQ(spell(parent), "gh");
}

TEST(Node, FindsTheFirstDescendantDepthFirst) {
  const Ref<Node> parent = makeFamily("ab");
  const Ref<Node> inner = makeFamily("b");
  parent->getChildren().front()->addChild(inner);
  EXPECT_EQ(parent->findByName("b")->getParent(), inner.get());
  EXPECT_FALSE(inner->findByName("a"));
}

TEST_F(SceneTest, RefusesBadLinksAndChangesNothing) {
  const Ref<Node> top = makeFamily("a");
  const Ref<Node> middle = top->getChildren().front();
  middle->addChild(makeFamily("z"));
  EXPECT_TRUE(failsWith([&] { top->addChild(top); }, {"addChild", "cycle"}));
  EXPECT_TRUE(failsWith([&] { top->findByName("z")->addChild(middle); }, {"\"a\"", "cycle"}));
  EXPECT_TRUE(failsWith([&] { top->addChild(nullptr); }, {"null"}));
  EXPECT_TRUE(failsWith([&] { top->addChild(scene.getRootNode()); }, {"root of a scene"}));
  EXPECT_TRUE(failsWith([&] { top->removeChild(top->findByName("z")); }, {"not a child"}));
  EXPECT_EQ(middle->getParent(), top.get());
}

TEST(Node, RefusesValuesThatAreNotFinite) {
  const Ref<Node> node = Node::create();
  EXPECT_TRUE(failsWith([&] { node->setPosition({0, kNan, 0}); }, {"setPosition", "finite"}));
  EXPECT_TRUE(failsWith([&] { node->setScale(std::numeric_limits<float>::infinity()); }, {"setScale"}));
  EXPECT_TRUE(failsWith([&] { node->setRotation({0, 0, 0, 0}); }, {"setRotation", "zero"}));
  EXPECT_TRUE(failsWith([&] { node->lookAt({kNan, 0, 0}); }, {"lookAt"}));
  EXPECT_EQ(node->getWorldTransform(), glm::mat4(1.0f));
}

TEST(Node, ScalesThenTurnsThenMoves) {
  const Ref<Node> parent = makeFamily("a");
  const Ref<Node> child = parent->getChildren().front();
  child->setPosition({1, 0, 0});
  parent->setScale({2, 1, 1});
  parent->setRotation(glm::angleAxis(std::numbers::pi_v<float> / 2, glm::vec3(0, 1, 0)) * 3.0f);
  parent->setPosition({0, 5, 0});
  EXPECT_TRUE(isClose(child->getWorldPosition(), {0, 5, -2}));
  child->setWorldPosition({7, 8, 9});
  EXPECT_TRUE(isClose(child->getWorldPosition(), {7, 8, 9}));
}

TEST(Node, LooksAtItsTargetUnderAnyParent) {
  const Ref<Node> parent = makeFamily("a");
  const Ref<Node> child = parent->getChildren().front();
  parent->setScale({-2, 3, 0.5f});
  parent->setRotation(glm::angleAxis(1.0f, glm::normalize(glm::vec3(1, 2, 3))));
  for (const glm::vec3 target : {glm::vec3(3, 1, 2), glm::vec3(0, -4, 0), glm::vec3(0, 4, 0)}) {
    child->lookAt(target);
    EXPECT_TRUE(isClose(glm::normalize(-glm::vec3(child->getWorldTransform()[2])), glm::normalize(target)));
  }
  const glm::quat before = child->getRotation();
  child->lookAt(child->getWorldPosition());
  EXPECT_EQ(child->getRotation(), before);
}

TEST(Node, BoundsHoldTheVisibleDescendants) {
  const Ref<Node> group = Node::create();
  EXPECT_TRUE(group->getBounds().isEmpty());
  for (const float x : {1.0f, 3.0f, 9.0f}) {
    group->addChild(MeshNode::create(createCubeMesh()));
    group->getChildren().back()->setPosition({x, 0, 0});
  }
  group->getChildren().back()->setVisible(false);
  group->setScale(2.0f);
  EXPECT_EQ(group->getBounds().min, glm::vec3(1, -1, -1));
  EXPECT_EQ(group->getBounds().max, glm::vec3(7, 1, 1));
}

TEST(Node, OutlivesItsSceneAndItsParent) {
  Ref<MeshNode> cube;
  {
    Stage stage;
    cube = stage.scene.addCube();
    cube->setPosition({1, 0, 0});
    stage.scene.getRootNode()->setPosition({0, 2, 0});
    stage.drawFrame();
    EXPECT_EQ(cube->getWorldPosition(), glm::vec3(1, 2, 0));
  }
  EXPECT_EQ(cube->getParent(), nullptr);
  EXPECT_EQ(cube->getWorldPosition(), glm::vec3(1, 0, 0));
  Stage next;
  next.scene.getRootNode()->addChild(cube);
  EXPECT_EQ(next.drawFrame().triangles, 12);
}

TEST(Node, AUsersClassSeesItsChildrenFromConstructionToDestruction) {
  class Arm : public Node {
   public:
    explicit Arm(std::size_t& childrenAtEnd) : childrenAtEnd_(childrenAtEnd) { addChild(hand_); }
    ~Arm() override { childrenAtEnd_ = getChildren().size(); }

   private:
    std::size_t& childrenAtEnd_;
    Ref<Node> hand_ = makeFamily("abc");
  };
  std::size_t childrenAtEnd = 0;
  Node::create()->addChild(makeRef<Arm>(childrenAtEnd));
  EXPECT_EQ(childrenAtEnd, 1);
}

TEST_F(SceneTest, ADeepChainIsBuiltMovedDrawnAndDestroyed) {
  for (const bool fromTheTop : {true, false}) {
    std::vector<Ref<Node>> chain = makeMany();
    chain.back() = MeshNode::create(createCubeMesh());
    if (fromTheTop) scene.getRootNode()->addChild(chain.front());
    for (std::size_t step = 1; step < kMany; ++step) {
      const std::size_t link = fromTheTop ? step : kMany - step;
      chain[link - 1]->addChild(chain[link]);
    }
    scene.getRootNode()->addChild(chain.front());
    for (std::size_t link = 0; link < kMany; ++link) {
      chain[link]->setPosition({1, 0, 0});
      ASSERT_EQ(chain[link]->getWorldPosition().x, static_cast<float>(link + 1));
    }
    chain.front()->setPosition({2, 0, 0});
    EXPECT_EQ(drawFrame().triangles, 12);
    EXPECT_EQ(chain.front()->getBounds().getCenter().x, static_cast<float>(kMany + 1));
    EXPECT_FALSE(chain.front()->findByName("absent"));
    EXPECT_TRUE(failsWith([&] { chain.back()->addChild(chain.front()); }, {"cycle"}));
    const Ref<Node> leaf = chain.back();
    chain.clear();
    scene.clear();
    EXPECT_EQ(leaf->getParent(), nullptr);
  }
}

TEST(Node, ManyChildrenAreRemovedInAnyOrder) {
  std::mt19937 random(1);
  std::vector<Ref<Node>> children = makeMany();
  const Ref<Node> parent = Node::create();
  for (const Ref<Node>& child : children) parent->addChild(child);
  for (std::size_t left = kMany; left > 0; --left) {
    const std::size_t choices[] = {0, left - 1, random() % left};
    const std::size_t index = choices[left % 3];
    ASSERT_EQ(parent->getChildren().size(), left);
    parent->removeChild(parent->getChildren()[index]);
  }
  EXPECT_TRUE(std::ranges::none_of(children, [](const Ref<Node>& child) { return child->getParent() != nullptr; }));
}

}  // namespace
}  // namespace marsh::test
