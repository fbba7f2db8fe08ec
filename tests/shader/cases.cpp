#include "shader/cases.h"

#include <glm/glm.hpp>

#include <bit>
#include <cmath>

namespace marsh::test {
namespace {

// NOLINTBEGIN: GLSL's names and ways
using glm::abs, glm::acos, glm::acosh, glm::asin, glm::asinh, glm::atan, glm::atanh, glm::ceil, glm::clamp, glm::cos,
    glm::cosh, glm::degrees, glm::exp, glm::exp2, glm::floatBitsToInt, glm::floatBitsToUint, glm::floor, glm::fract,
    glm::inversesqrt, glm::isinf, glm::isnan, glm::log, glm::log2, glm::max, glm::min, glm::mix, glm::mod, glm::modf,
    glm::pow, glm::radians, glm::round, glm::sign, glm::sin, glm::sinh, glm::smoothstep, glm::sqrt, glm::step, glm::tan,
    glm::tanh, glm::trunc, glm::uintBitsToFloat;
using glm::bvec2, glm::ivec2, glm::uint, glm::uvec2;
using vec2 = glm::dvec2;
using vec3 = glm::dvec3;
using vec4 = glm::dvec4;
using mat2 = glm::dmat2;
using mat3 = glm::dmat3;
using mat4 = glm::dmat4;
using mat2x3 = glm::dmat2x3;

double roundEven(double x) {
  return std::nearbyint(x);
}

struct Discarded {};

#define FALL_THROUGH [[fallthrough]];
#define discard throw Discarded()
#include "shader/divergent.glsl"
#include "shader/language.glsl"

/// The variables of cases.frag.
struct Variables {
  explicit Variables(const glm::vec4& inputs) : given(inputs) {}

  template <int Line>
  double compute();

  vec4 given;
  double x = given.x, y = given.y, z = given.z, w = 0.0;
  vec3 p{x, y, z}, q{z, given.w, x};
  uint u = uint(int(x)) << 16 | uint(int(y)), v = uint(int(z)) << 16 | uint(int(given.w));
  int i = int(u), j = int(v);
};

#define NUMBER(expression, low, high, error) \
  template <>                                \
  double Variables::compute<__LINE__>() {    \
    return expression;                       \
  }
#define WORD(expression) NUMBER(uint(expression), , , )
#define EITHER(inGlsl, expression) WORD(expression)
#include "shader/cases.glsl"
#undef NUMBER
#undef WORD
#undef EITHER

template <int Line>
double expect(const glm::vec4& inputs) {
  try {
    return Variables(inputs).compute<Line>();
  } catch (const Discarded&) {
    return std::bit_cast<float>(kDiscarded);
  }
}

}  // namespace

std::vector<Case> listCases() {
  return {
#define NUMBER(expression, low, high, error) {__LINE__, #expression, false, low, high, error, expect<__LINE__>},
#define WORD(expression) {__LINE__, #expression, true, 0.0, 65535.0, 0.0, expect<__LINE__>},
#define EITHER(expression, inCpp) WORD(expression)
#include "shader/cases.glsl"
  };
}
// NOLINTEND

}  // namespace marsh::test
