#pragma once

#include <marshlight/scene/model_node.h>
#include <marshlight/video/video_driver.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace marsh::cli {

struct ModelReport {
  Ref<ModelNode> model{};
  /// As drawn: a mesh counts once for each node and instance that uses it.
  std::uint64_t triangles = 0;
  std::uint64_t lines = 0;
  std::uint64_t points = 0;
  Box bounds{};
};

/// Times are in milliseconds.
struct BenchReport {
  DriverType driver = DriverType::Null;
  std::string description{};
  Size size{};
  FrameStatistics frame{};
  float warmUp = 0.0f;
  std::vector<float> times{};
  float min = 0.0f;
  float median = 0.0f;
  float mean = 0.0f;
  float max = 0.0f;
};

/// A camera as it was for one frame.
struct CameraReport {
  Size size{};
  Lens lens{};
  glm::mat4 view{1.0f};
  glm::mat4 projection{1.0f};
};

std::string toJson(const CameraReport& report);
std::string toJson(const ModelReport& report);
std::string toJson(const BenchReport& report);

const char* getProjectionName(const Lens& lens);
const char* getShadingName(const Material& material);
const char* getAlphaModeName(const Material& material);

/// `text` with U+FFFD for each byte that is not UTF-8.
std::string toValidUtf8(std::string_view text);

}  // namespace marsh::cli
