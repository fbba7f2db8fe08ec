#pragma once

#include <marshlight/video/mesh.h>

// Each shape is centred on the origin, with Y as its axis, and has normals and texture coordinates. Seen from outside,
// a texture is upright and not mirrored. On a round shape, the middle of the texture faces +Z.

namespace marsh {

/// The most segments or rings that a shape may have.
inline constexpr int kMaxShapeSegments = 4096;

/// Each face shows the whole texture.
struct CubeShape {
  glm::vec3 size{1.0f};

  bool operator==(const CubeShape&) const = default;
};

struct SphereShape {
  float radius = 0.5f;
  /// Around the axis.
  int segments = 48;
  /// From pole to pole.
  int rings = 24;

  bool operator==(const SphereShape&) const = default;
};

/// Faces +Y, with the top of the texture towards -Z.
struct PlaneShape {
  /// Along X and Z.
  glm::vec2 size{1.0f};
  /// How often the texture repeats along X and Z.
  glm::vec2 repeat{1.0f};

  bool operator==(const PlaneShape&) const = default;
};

struct CylinderShape {
  float radius = 0.5f;
  float height = 1.0f;
  int segments = 48;

  bool operator==(const CylinderShape&) const = default;
};

/// Points towards +Y.
struct ConeShape {
  float radius = 0.5f;
  float height = 1.0f;
  int segments = 48;

  bool operator==(const ConeShape&) const = default;
};

struct TorusShape {
  /// From the axis to the middle of the tube.
  float radius = 0.35f;
  float tubeRadius = 0.15f;
  /// Around the axis.
  int segments = 48;
  /// Around the tube.
  int rings = 24;

  bool operator==(const TorusShape&) const = default;
};

/// Each throws `Error` if a length is not above 0, or there are too few or too many segments or rings.
Ref<Mesh> createCubeMesh(const CubeShape& shape = {});
Ref<Mesh> createSphereMesh(const SphereShape& shape = {});
Ref<Mesh> createPlaneMesh(const PlaneShape& shape = {});
Ref<Mesh> createCylinderMesh(const CylinderShape& shape = {});
Ref<Mesh> createConeMesh(const ConeShape& shape = {});
Ref<Mesh> createTorusMesh(const TorusShape& shape = {});

}  // namespace marsh
