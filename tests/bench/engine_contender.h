#pragma once

#include <functional>

#include "bench/crowd.h"
#include "bench/terrain.h"

namespace marsh {
class Device;
}

namespace marsh::bench {

/// What changes the scene before a frame is drawn.
using Mover = std::function<void(int frame)>;
using SceneBuilder = std::function<Mover(Device& device)>;

/// Its outcome is a picture, or with the null driver a NodeCount.
std::unique_ptr<Contender> createEngineContender(DriverType driver, const Settings& settings,
                                                 const SceneBuilder& build);
std::unique_ptr<Contender> createEnginePicker(const Terrain& terrain);

Mover buildScene(Device& device, const Objects& objects);
Mover buildScene(Device& device, const Crowd& crowd);
Mover buildScene(Device& device, const Graph& graph);
/// The model fills the frame's height. With `shadows`, it stands on a floor in the sun, and edges are multisampled.
Mover buildModelScene(Device& device, const std::string& path, bool shadows);

}  // namespace marsh::bench
