#pragma once

#include <marshlight/assets/model_data.h>

namespace marsh {

/// How many numbers make one value of a node's property.
std::size_t getWidth(ModelData::Channel::Property property, const ModelData::Node& node);

/// Scales four numbers to a length of 1. Returns false, and leaves them, if they are all zero.
bool normalizeQuaternion(float* xyzw);

/// Checks that a channel gives a finite value at any time, and normalises the rotations that are not a spline's.
/// The message of the `Error` that it throws is for the caller to put the channel's name in front of.
void prepareKeys(ModelData::Channel& channel, std::size_t width);

}  // namespace marsh
