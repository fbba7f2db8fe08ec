// A direction as a point of the square from -1 to 1. The upper hemisphere is the inner diamond, and the lower one folds
// out into the corners.
vec2 toOctahedralSquare(vec3 direction) {
  direction *= 1.0 / max(abs(direction.x) + abs(direction.y) + abs(direction.z), 1e-6);
  float fold = max(-direction.y, 0.0);
  return direction.xz + vec2(direction.x < 0.0 ? -fold : fold, direction.z < 0.0 ? -fold : fold);
}
