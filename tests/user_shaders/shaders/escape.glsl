int countTurns(vec2 start, int most) {
  vec2 point = start;
  int turn = 0;
  while (turn < most) {
    point = vec2(point.x * point.x - point.y * point.y, 2.0 * point.x * point.y) + start;
    ++turn;
    if (dot(point, point) > 4.0) return turn;
  }
  return most;
}
