// Both GLSL and C++, so that the C++ compiler gives the expected results. Lanes take different paths through each.

float nestedLoops(float x, float y, int limit) {
  float sum = 0.0f;
  for (int i = 0; i < limit; ++i) {
    if (float(i) > x) break;
    if ((i & 1) == 1 && y > 3.0f) continue;
    for (int j = 0; j < int(y); ++j) {
      if (sum > 60.0f) return -sum;
      if (j == i) break;
      sum += x * 0.25f + float(j);
    }
    sum += 1.0f;
  }
  return sum;
}

float swapsAndEarlyReturns(float x, float y) {
  if (x < 1.0f || nestedLoops(y, x, 3) > 6.0f) return y;
  float a = x;
  float b = y;
  int turns = 0;
  do {
    float held = a;
    a = b;
    b = held;
    ++turns;
  } while (float(turns) < x);
  return a - 2.0f * b;
}

// The loop would never end in the lanes that skip it.
float guardedLoop(float x, float y) {
  float stride = y - 4.0f;
  if (stride > 0.5f) {
    while (x < 20.0f) x += stride;
  } else {
    x = -x;
  }
  return x;
}
