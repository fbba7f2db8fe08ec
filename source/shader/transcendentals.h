#pragma once

#include "shader/value.h"

// Built from exactly rounded operations, so that every executor and instruction set gives the same bits.
// docs/glsl.md has their errors.
namespace marsh::shader {

/// It is 0 below 2^-126, and stays finite.
Value exp2(const Value& x);
/// Of the magnitude of `x`.
Value log2(const Value& x);
Value exp(const Value& x);
Value log(const Value& x);

Value sin(const Value& x);
Value cos(const Value& x);
/// The angle of the point (`x`, `y`), from -pi to pi.
Value atan2(const Value& y, const Value& x);

}  // namespace marsh::shader
