#pragma once

#include "bench/crowd.h"
#include "bench/terrain.h"

// The other programs. Those of an engine that was absent at build time are not defined.
namespace marsh::bench {

#ifdef MARSHLIGHT_HAS_IRRLICHT
inline constexpr bool kHasIrrlicht = true;
#else
inline constexpr bool kHasIrrlicht = false;
#endif

#ifdef MARSHLIGHT_HAS_OSG
inline constexpr bool kHasOsg = true;
#else
inline constexpr bool kHasOsg = false;
#endif

std::unique_ptr<Contender> createPlainGlPeer(const Objects& scene, Size size);

/// These two draw with OpenGL, which needs an X display.
std::unique_ptr<Contender> createIrrlichtPeer(const Objects& scene, Size size);
std::unique_ptr<Contender> createIrrlichtPeer(const Crowd& crowd, Size size);
std::unique_ptr<Contender> createIrrlichtPeer(const Graph& graph, Size size);
std::unique_ptr<Contender> createIrrlichtPeer(const Terrain& terrain, Size size);

std::unique_ptr<Contender> createOsgPeer(const Graph& graph, Size size);

}  // namespace marsh::bench
