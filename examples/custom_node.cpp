// A node class of your own: it moves by itself, draws many beads in one call, and is culled, framed and picked.
#include <glm/ext/matrix_transform.hpp>

#include <cmath>
#include <numbers>
#include <vector>

#include "example.h"

namespace {

class Helix : public marsh::DrawableNode {
 public:
  Helix() {
    for (int bead = 0; bead < kBeads; ++bead) {
      const float along = static_cast<float>(bead) / kBeads;
      colors_.push_back(bead % 2 == 0 ? glm::vec4(1.0f, 0.6f * along, 0.05f, 1) : glm::vec4(0.05f, 0.7f * along, 1, 1));
    }
    scheduleUpdate();
  }

  marsh::Box getLocalBounds() const override { return {{-3.2f, -0.9f, -0.9f}, {3.2f, 0.9f, 0.9f}}; }

  void visitMeshes(const marsh::MeshVisitor& visit) const override {
    for (int bead = 0; bead < kBeads; ++bead) visit({*mesh_, material_.get(), place(bead), {}, std::size_t(bead)});
  }

 protected:
  void update(float seconds) override { turn_ += seconds; }

  void draw(marsh::DrawContext& context) override {
    transforms_.resize(kBeads);
    for (int bead = 0; bead < kBeads; ++bead) transforms_[bead] = place(bead);
    context.drawInWorld(*mesh_, *material_, transforms_, {.colors = colors_});
  }

 private:
  static constexpr int kBeads = 80;

  glm::mat4x3 place(int bead) const {
    const float x = 6.0f * static_cast<float>(bead) / kBeads - 3.0f;
    const float angle = turn_ + 2.0f * x + (bead % 2 == 0 ? 0.0f : std::numbers::pi_v<float>);
    return glm::mat4x3(glm::translate(getWorldTransform(), {x, 0.7f * std::sin(angle), 0.7f * std::cos(angle)}));
  }

  marsh::Ref<marsh::Mesh> mesh_ = marsh::createSphereMesh({.radius = 0.16f, .segments = 24, .rings = 12});
  marsh::Ref<marsh::Material> material_ = marsh::Material::create({.roughness = 0.3f});
  std::vector<glm::mat4x3> transforms_;
  std::vector<glm::vec4> colors_;
  float turn_ = 0.0f;
};

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    example.scene.add(marsh::makeRef<Helix>());
    example.scene.addOrbitCamera();
    while (example.run()) example.drawFrame();
  });
}
