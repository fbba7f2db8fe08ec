#include "assets/glb_writer/json_text.h"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.h"

namespace marsh::glb {
namespace {

template <class T>
void appendShortest(std::string& json, T number) {
  if (!std::isfinite(number)) fail("it has a number that is not finite");
  std::array<char, 32> digits{};
  // Readers take -0 for the integer 0.
  json.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number + T{0}).ptr);
}

}  // namespace

void appendNumber(std::string& json, float number) {
  // The shortest digits of the largest float lie above it.
  if (std::abs(number) == std::numeric_limits<float>::max()) {
    appendShortest(json, double{number});
  } else {
    appendShortest(json, number);
  }
}

void appendNumber(std::string& json, double number) {
  appendShortest(json, number);
}

std::string quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace marsh::glb
