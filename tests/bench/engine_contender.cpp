#include <marshlight/marshlight.h>

#include "bench/contender.h"

namespace marsh::bench {
namespace {

class EngineContender final : public Contender {
 public:
  EngineContender(DriverType driver, const Settings& settings, const SceneBuilder& build)
      : Contender("Marshlight " + std::string(toString(driver))),
        device_(createDevice({.driver = driver,
                              .size = settings.size,
                              .headless = true,
                              .threads = settings.threads,
                              .simd = settings.simd})),
        moveCamera_(build(device_->getSceneManager())) {}

  void draw(int frame) override {
    VideoDriver& driver = device_->getVideoDriver();
    device_->run();
    moveCamera_(frame);
    driver.beginScene(LitObjects::kBackground);
    device_->getSceneManager().drawAll();
    driver.endScene();
    driver.finish();
  }

  Image readPixels() override { return device_->getVideoDriver().readPixels(); }

 private:
  Ref<Device> device_;
  std::function<void(int)> moveCamera_;
};

}  // namespace

std::unique_ptr<Contender> createEngineContender(DriverType driver, const Settings& settings,
                                                 const SceneBuilder& build) {
  return std::make_unique<EngineContender>(driver, settings, build);
}

}  // namespace marsh::bench
