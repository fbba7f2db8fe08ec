#include <marshlight/core/error.h>
#include <marshlight/device/device.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/scene/model_node.h>
#include <marshlight/scene/scene_manager.h>

#include <cstdio>

int main(int count, char** arguments) try {
  const auto device = marsh::createDevice({.driver = marsh::DriverType::Null, .size = {8, 8}, .headless = true});
  device->getSceneManager().addModel(arguments[count - 1]);
  std::puts("loaded");
} catch (const marsh::Error& error) {
  std::puts(error.what());
}
