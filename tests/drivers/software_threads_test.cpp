// The tsan preset builds this with little of the engine, so it uses no device.

#include <gtest/gtest.h>
#include <marshlight/core/logger.h>
#include <marshlight/video/video_driver.h>

#include <random>
#include <thread>

#include "core/job_pool.h"
#include "software/software_backend.h"
#include "video/shapes.h"

namespace marsh::test {
namespace {

/// Enough of every kind of draw for each stage to split its work.
class Clutter {
 public:
  Clutter() {
    std::mt19937 engine(1);
    const auto any = [&] { return static_cast<float>(engine() % 2001) / 1000 - 1; };
    Image noise({512, 512});
    for (Color& pixel : noise.getPixels()) pixel = Color::fromRgb(engine());
    texture_ = Texture::create(noise);
    for (int index = 0; index < 3000; ++index) {
      places_.emplace_back(placed({any(), any(), any()}, glm::vec3(index % 500 == 0 ? 3.0f : 0.03f)));
    }
  }

  [[nodiscard]] Image render(int threads) const {
    JobPool jobs(threads);
    Logger logger;
    VideoDriver driver(createSoftwareBackend(nullptr, jobs, SimdLevel::Baseline), {300, 200}, jobs, logger);
    const auto target = Texture::createRenderTarget({130, 70});
    for (int frame = 0; frame < 2; ++frame) {
      driver.beginScene();
      driver.setView({.projection = flatProjection()});
      driver.setRenderTarget(target);
      draw(driver, texture_);
      driver.setRenderTarget(nullptr);
      draw(driver, target);
      driver.endScene();
    }
    return driver.readPixels();
  }

 private:
  void draw(VideoDriver& driver, const Ref<Texture>& texture) const {
    for (std::size_t kind = 0; kind < 3; ++kind) {
      const auto material = Material::create({.shading = static_cast<Shading>(kind),
                                              .baseColor = {1, 1, 1, 0.7f},
                                              .alphaMode = static_cast<AlphaMode>(kind)});
      material->baseColorMap.texture = texture;
      driver.drawMeshInstances(*square_, *material, std::span(places_).subspan(kind * 1000, 1000));
      driver.drawMeshInstances(*lines_, *material, std::span(places_).subspan(kind * 100, 100));
    }
  }

  Ref<Mesh> square_ = Mesh::create(squareData());
  Ref<Mesh> lines_ = Mesh::create({.topology = Topology::Lines, .positions = {{-1, -1, 1}, {1, 1, 1}}});
  Ref<Texture> texture_;
  std::vector<glm::mat4x3> places_;
};

TEST(SoftwareThreads, TwoDriversThatShareResourcesDrawWhatOneThreadDraws) {
  const Clutter clutter;
  Image beside;
  std::thread other([&] { beside = clutter.render(3); });
  const Image here = clutter.render(4);
  other.join();
  const Image expected = clutter.render(1);
  EXPECT_NE(expected, Image(expected.getSize(), kDefaultBackground));
  EXPECT_EQ(here, expected);
  EXPECT_EQ(beside, expected);
}

}  // namespace
}  // namespace marsh::test
