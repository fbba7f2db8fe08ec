#pragma once

#include <cstddef>
#include <cstdint>

// What a shader may not exceed. docs/glsl.md explains each to users.
namespace marsh::shader {

/// Over all the loops of one run of a kernel. After that, each loop ends with its current turn.
inline constexpr std::uint32_t kMaxLoopRepeats = 65535;

/// Scalar operations, with every call inlined.
inline constexpr std::size_t kMaxInstructions = 65536;
/// Bounds the time that it takes to find out, since calls can double a shader's size at each level.
inline constexpr std::size_t kMaxLoweringSteps = 1000000;
/// Branches, loops and calls inside one another.
inline constexpr int kMaxNesting = 128;
/// In all the variables that exist at once.
inline constexpr std::size_t kMaxVariableScalars = 16384;

/// The bindings that a shader may name. Data buffers have those that follow the textures'.
inline constexpr std::uint32_t kBlockBindings = 3;
inline constexpr std::uint32_t kTextureBindings = 15;
inline constexpr std::uint32_t kDepthTextureBinding = 7;
inline constexpr std::uint32_t kDataBindings = 2;
inline constexpr std::uint32_t kFeatureBits = 64;

}  // namespace marsh::shader
