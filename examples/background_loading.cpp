// Loads a model while the window goes on drawing: the file on the command line, or else one in a format of our own.
#include <glm/ext/scalar_constants.hpp>

#include <cmath>

#include "example.h"

using namespace marsh;

namespace {

/// A ".knot" file is two digits: how often a string of beads winds round a ring, and through it.
ModelData loadKnot(ModelFile& file) {
  if (file.getBytes().size() != 2) throw Error("a knot is two digits");
  const float around = file.getBytes()[0] - '0';
  const float through = file.getBytes()[1] - '0';
  ModelData model{.meshes = {createSphereMesh({.radius = 0.22f})->getData()},
                  .materials = {{.properties = {.baseColor = {0.9f, 0.45f, 0.1f, 1.0f}, .roughness = 0.3f}}}};
  constexpr int kBeads = 90;
  for (int bead = 0; bead < kBeads; ++bead) {
    const float angle = 2.0f * glm::pi<float>() * bead / kBeads;
    const float radius = 2.0f + 0.8f * std::cos(through * angle);
    const glm::vec3 position(radius * std::cos(around * angle), 0.8f * std::sin(through * angle),
                             radius * std::sin(around * angle));
    model.nodes.push_back({.position = position, .parts = {{}}});
    file.reportProgress(static_cast<double>(bead) / kBeads);
  }
  return model;
}

}  // namespace

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    SceneManager& scene = example.scene;
    scene.getAssets().addModelFormat({.extensions = {"knot"}, .load = loadKnot});
    example.device->getFileSystem().addMemoryFile("five.knot", {'2', '5'});

    scene.addCamera({0.0f, 0.0f, 5.0f});
    const Ref<MeshNode> bar = scene.addCube();
    const auto show = [&](BackgroundLoad& load) {
      if (!load.getError().empty()) throw Error(load.getError());
      bar->removeFromParent();
      scene.addOrbitCamera();
    };
    const auto load = scene.addModelInBackground(example.file.empty() ? "five.knot" : example.file, show);
    // A picture with no window is of the model, not of the bar.
    if (example.device->isHeadless()) scene.finishLoading();

    while (example.run()) {
      bar->setScale({0.1f + 3.9f * load->getProgress(), 0.1f, 0.1f});
      example.drawFrame();
    }
  });
}
