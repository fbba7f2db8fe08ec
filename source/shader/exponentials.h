#pragma once

#include "shader/ir_builder.h"

// Built from exactly rounded operations, so that every executor and instruction set gives the same bits.
namespace marsh::shader {

/// Within 3e-7 of the result. It is 0 below 2^-126.
ValueId buildExp2(Builder& builder, ValueId exponent);
/// Within 3e-7, or that share of the result. It is -127 for 0.
ValueId buildLog2(Builder& builder, ValueId value);

}  // namespace marsh::shader
