#pragma once

#include <gtest/gtest.h>
#include <marshlight/marshlight.h>

#include "support/expect_error.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace marsh::test {

/// A software device that keeps its warnings.
struct Studio {
  Studio();

  [[nodiscard]] Image draw() const;

  std::vector<std::string> warnings;
  Ref<Device> device;
  SceneManager& scene;
};

/// Saves from `first`, and loads into `second`.
class Saving : public testing::Test {
 protected:
  [[nodiscard]] std::vector<std::uint8_t> read(std::string_view name) const {
    return FileSystem().readFile(folder / name);
  }
  Ref<ModelNode> saveAndLoad();

  ScratchFolder folder;
  Studio first;
  Studio second;
};

/// A strip named "arm" with the joints "shoulder" and "elbow", the morph target "bulge" and the clip "wave".
ModelData makeArm();
/// Adds one of everything that can be stored, in view of an active camera.
void addEverything(SceneManager& scene);
/// A model that the engine shows, but that breaks as many of glTF's rules as it can.
ModelData makeUntidyModel();

}  // namespace marsh::test
