#pragma once

// Irrlicht's XML headers are not valid C++20. They are left out, and the rest needs only these two names from them.
#define __IRR_XML_H_INCLUDED__       // NOLINT(readability-identifier-naming)
#define __I_XML_READER_H_INCLUDED__  // NOLINT(readability-identifier-naming)
namespace irr::io {
class IXMLReader;
class IXMLReaderUTF8;
}  // namespace irr::io

#include <irrlicht/irrlicht.h>

#include "bench/scenes.h"

namespace marsh::bench {

inline irr::core::vector3df toIrrlicht(const glm::vec3& vector) {
  return {vector.x, vector.y, vector.z};
}

/// Copies vertices and indices, which must fit 16 bits.
void fillBuffer(const MeshData& mesh, irr::core::array<irr::video::S3DVertex>& vertices,
                irr::core::array<irr::u16>& indices);

/// An Irrlicht device with the benchmarks' light and camera. It takes right-handed coordinates as they are, and so
/// sees the scene mirrored, which also turns its front faces into ours.
class IrrlichtStage {
 public:
  /// `driver` is EDT_OPENGL or EDT_NULL.
  IrrlichtStage(irr::video::E_DRIVER_TYPE driver, Size size, float farPlane);
  IrrlichtStage(const IrrlichtStage&) = delete;
  IrrlichtStage& operator=(const IrrlichtStage&) = delete;
  ~IrrlichtStage();

  [[nodiscard]] irr::scene::ISceneManager& getScene() const { return *device_->getSceneManager(); }
  /// Fixed-function Lambert light with a trilinear texture.
  [[nodiscard]] irr::video::SMaterial makeMaterial(const Image& texture) const;
  /// A node for each object. They share one mesh in static buffers.
  [[nodiscard]] std::vector<irr::scene::ISceneNode*> addNodes(const Objects& scene) const;
  static void place(irr::scene::ISceneNode& node, const Objects::Object& object);

  /// Draws a frame and waits for it. Like a headless device of ours, it does not show it.
  void draw(const glm::vec3& eye, const glm::vec3& target);
  [[nodiscard]] Image readPixels() const;
  [[nodiscard]] std::size_t getTrianglesDrawn() const;

 private:
  void makeCurrent() const;

  irr::IrrlichtDevice* device_;
  irr::scene::ICameraSceneNode* camera_;
  Size size_;
  bool usesGl_;
};

}  // namespace marsh::bench
