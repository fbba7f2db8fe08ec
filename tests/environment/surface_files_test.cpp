#include <gtest/gtest.h>
#include <marshlight/scene/node_names.h>
#include <marshlight/scene/scene_manager.h>

#include <cstring>
#include <map>

#include "drivers/canvas.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

class SurfaceFiles : public testing::Test {
 public:
  [[nodiscard]] std::string read(std::string_view name) const {
    const std::vector<std::uint8_t> bytes = FileSystem().readFile(folder / name);
    return {bytes.begin(), bytes.end()};
  }

  ScratchFolder folder;
  SurfaceImages images{{2, 1}, {1.5f, std::numeric_limits<float>::infinity()}, {{0, 1, 0}, {0, 0, 0}}, {70000, 0}};
};

template <class Pixel>
std::string toText(const std::vector<Pixel>& pixels) {
  return {reinterpret_cast<const char*>(pixels.data()), pixels.size() * sizeof(Pixel)};
}

std::uint32_t readNumber(const std::string& file, std::size_t at, std::size_t size) {
  std::uint32_t number = 0;
  std::memcpy(&number, file.substr(at, size).data(), size);
  return number;
}

TEST_F(SurfaceFiles, NpyHasItsTypeAndShapeAndThenTheNumbers) {
  saveDepth(images, folder / "depth.npy");
  saveNormals(images, folder / "normals.NPY");
  saveIds(images, folder / "ids.npy");
  const auto expect = [&](const char* name, const std::string& type, const std::string& shape,
                          const std::string& numbers) {
    std::string header = std::string("\x93NUMPY\x01\x00\x76\x00", 10) + "{'descr': '" + type +
                         "', 'fortran_order': False, 'shape': " + shape + ", }";
    header.resize(127, ' ');
    EXPECT_EQ(read(name), header + "\n" + numbers);
  };
  expect("depth.npy", "<f4", "(1, 2)", toText(images.depth));
  expect("normals.NPY", "<f4", "(1, 2, 3)", toText(images.normals));
  expect("ids.npy", "<u4", "(1, 2)", toText(images.ids));
}

TEST_F(SurfaceFiles, TiffFieldsLeadToTheNumbers) {
  saveNormals(images, folder / "normals.tif");
  saveIds(images, folder / "ids.tiff");
  for (const bool isIds : {false, true}) {
    const std::string file = read(isIds ? "ids.tiff" : "normals.tif");
    ASSERT_EQ(file.substr(0, 4), std::string("II*\0", 4));
    const std::size_t directory = readNumber(file, 4, 4);
    const std::size_t count = readNumber(file, directory, 2);
    std::map<std::uint32_t, std::uint32_t> lastValues;
    for (std::size_t at = directory + 2; at < directory + 2 + count * 12; at += 12) {
      const std::uint32_t value = readNumber(file, at + 8, 4);
      lastValues[readNumber(file, at, 2)] = readNumber(file, at + 4, 4) == 3 ? readNumber(file, value + 4, 2) : value;
    }
    EXPECT_EQ(readNumber(file, directory + 2 + count * 12, 4), 0);
    EXPECT_EQ(lastValues[256], 2);
    EXPECT_EQ(lastValues[257], 1);
    EXPECT_EQ(lastValues[258], 32);
    EXPECT_EQ(lastValues[277], isIds ? 1 : 3);
    EXPECT_EQ(lastValues[339], isIds ? 2 : 3);
    EXPECT_EQ(file.substr(lastValues[273], lastValues[279]), isIds ? toText(images.ids) : toText(images.normals));
  }
}

TEST_F(SurfaceFiles, ExplainWhatCannotBeSaved) {
  EXPECT_TRUE(failsWith([&] { saveDepth(images, folder / "depth.png"); }, {"depth.png", ".npy"}));
  images.ids.clear();
  EXPECT_TRUE(failsWith([&] { saveIds(images, folder / "ids.npy"); }, {"saveIds", "readSurfaces"}));
  images.size = {3, 1};
  EXPECT_TRUE(failsWith([&] { saveDepth(images, folder / "depth.npy"); }, {"saveDepth", "3x1"}));
  EXPECT_FALSE(FileSystem().exists(folder / "depth.npy"));
}

TEST_F(SurfaceFiles, NamesAreListedByIdAndPassedToUnnamedParts) {
  const Ref<Node> arm = Node::create();
  arm->setName("\"ż\xff");
  arm->addChild(Node::create());
  EXPECT_TRUE(failsWith([&] { saveNodeNames(*arm, folder / "names.json"); }, {"saveNodeNames", "no scene"}));

  const Ref<Device> device = openDevice({.driver = DriverType::Null});
  SceneManager& scene = device->getSceneManager();
  scene.add(arm);
  ASSERT_EQ(scene.addCube()->getId(), 4);
  saveNodeNames(*scene.getRootNode(), folder / "names.json");
  EXPECT_EQ(read("names.json"), R"({
  "2": {"name": "\"\u017c\ufffd", "parent": 0},
  "3": {"name": "\"\u017c\ufffd", "parent": 2},
  "4": {"name": "", "parent": 0}
}
)");
}

}  // namespace
}  // namespace marsh::test
