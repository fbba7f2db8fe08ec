#ifdef MARSHLIGHT_HAS_IRRLICHT

#include "bench/irrlicht_stage.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "bench/gl_target.h"
#include "common/current_context.h"
#include "core/fail.h"

// Last, for the sake of Xlib's macros.
#include <GL/glx.h>

namespace marsh::bench {

void fillBuffer(const MeshData& mesh, irr::core::array<irr::video::S3DVertex>& vertices,
                irr::core::array<irr::u16>& indices) {
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    vertices.push_back({toIrrlicht(mesh.positions[vertex]), toIrrlicht(mesh.normals[vertex]), irr::video::SColor(~0u),
                        irr::core::vector2df(mesh.texCoords[vertex].x, mesh.texCoords[vertex].y)});
  }
  for (const std::uint32_t index : mesh.indices) indices.push_back(static_cast<irr::u16>(index));
}

IrrlichtStage::IrrlichtStage(irr::video::E_DRIVER_TYPE driver, Size size, float farPlane)
    : size_(size), usesGl_(driver == irr::video::EDT_OPENGL) {
  irr::SIrrlichtCreationParameters parameters;
  parameters.DriverType = driver;
  parameters.WindowSize = irr::core::dimension2du(size.width, size.height);
  parameters.Bits = 32;
  parameters.HandleSRGB = true;
  parameters.LoggingLevel = irr::ELL_ERROR;
  if (usesGl_) releaseCurrentEglContext();
  device_ = irr::createDeviceEx(parameters);
  if (!device_) fail("Irrlicht cannot open its device");
  if (usesGl_) bindNewGlTarget(size);

  irr::scene::ISceneManager& scene = getScene();
  camera_ = scene.addCameraSceneNode();
  camera_->setFOV(kFieldOfView);
  camera_->setAspectRatio(aspectOf(size));
  camera_->setNearValue(kNearPlane);
  camera_->setFarValue(farPlane);
  scene.setAmbientLight({kAmbient, kAmbient, kAmbient});
  irr::scene::ILightSceneNode* const sun = scene.addLightSceneNode(nullptr, {}, {kSunlight, kSunlight, kSunlight});
  sun->setLightType(irr::video::ELT_DIRECTIONAL);
  sun->setRotation(toIrrlicht(-kTowardsSun).getHorizontalAngle());
}

IrrlichtStage::~IrrlichtStage() {
  makeCurrent();
  device_->drop();
}

irr::video::SMaterial IrrlichtStage::makeMaterial(const Image& texture) const {
  irr::video::IVideoDriver& driver = *device_->getVideoDriver();
  const auto [width, height] = texture.getSize();
  irr::video::IImage* const image =
      driver.createImage(irr::video::ECF_A8R8G8B8, irr::core::dimension2du(width, height));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Color texel = texture.getPixel(x, y);
      image->setPixel(x, y, {texel.a, texel.r, texel.g, texel.b});
    }
  }
  irr::video::SMaterial material;
  material.setTexture(0, driver.addTexture("albedo", image));
  image->drop();
  material.TextureLayer[0].TrilinearFilter = true;
  material.ColorMaterial = irr::video::ECM_NONE;
  material.AntiAliasing = irr::video::EAAM_OFF;
  return material;
}

std::vector<irr::scene::ISceneNode*> IrrlichtStage::addNodes(const Objects& scene) const {
  auto* const buffer = new irr::scene::SMeshBuffer;
  fillBuffer(scene.mesh, buffer->Vertices, buffer->Indices);
  buffer->Material = makeMaterial(scene.texture);
  buffer->recalculateBoundingBox();
  auto* const mesh = new irr::scene::SMesh;
  mesh->addMeshBuffer(buffer);
  buffer->drop();
  mesh->recalculateBoundingBox();
  if (usesGl_) {
    mesh->setHardwareMappingHint(irr::scene::EHM_STATIC);
    device_->getVideoDriver()->setMinHardwareBufferVertexCount(0);
  }

  std::vector<irr::scene::ISceneNode*> nodes;
  for (const Objects::Object& object : scene.objects) {
    irr::scene::IMeshSceneNode* const node = getScene().addMeshSceneNode(mesh);
    node->setReadOnlyMaterials(true);
    place(*node, object);
    nodes.push_back(node);
  }
  mesh->drop();
  return nodes;
}

void IrrlichtStage::place(irr::scene::ISceneNode& node, const Objects::Object& object) {
  node.setPosition(toIrrlicht(object.position));
  node.setRotation(toIrrlicht(glm::degrees(glm::eulerAngles(glm::dquat(object.rotation)))));
}

void IrrlichtStage::draw(const glm::vec3& eye, const glm::vec3& target) {
  makeCurrent();
  camera_->setPosition(toIrrlicht(eye));
  camera_->setTarget(toIrrlicht(target));
  irr::video::IVideoDriver& driver = *device_->getVideoDriver();
  // Irrlicht's own clear would take the background for linear light.
  driver.beginScene(false, false);
  if (usesGl_) glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  getScene().drawAll();
  if (usesGl_) {
    glFinish();
  } else {
    driver.endScene();
  }
}

Image IrrlichtStage::readPixels() const {
  makeCurrent();
  Image image = readGlTarget(size_);
  // It is both upside down and mirrored.
  std::ranges::reverse(image.getPixels());
  return image;
}

std::size_t IrrlichtStage::getTrianglesDrawn() const {
  return device_->getVideoDriver()->getPrimitiveCountDrawn();
}

void IrrlichtStage::makeCurrent() const {
  const auto& glx = device_->getVideoDriver()->getExposedVideoData().OpenGLLinux;
  if (!usesGl_ || glXGetCurrentContext() == glx.X11Context) return;
  releaseCurrentEglContext();
  glXMakeCurrent(static_cast<Display*>(glx.X11Display), glx.X11Window, static_cast<GLXContext>(glx.X11Context));
}

}  // namespace marsh::bench

#endif
