// Both GLSL and C++, like divergent.glsl: switches, arrays and discards.

const float kWeights[11] = {0.5f, -1.25f, 3.0f, 7.5f, 0.125f, 9.0f, -4.0f, 2.25f, 6.0f, -8.5f, 1.0f};
const bool kIsPrime[8] = {false, false, true, true, false, true, false, true};

float switches(float x, float y) {
  float sum = 0.0f;
  for (int i = 0; i < 5; ++i) {
    switch ((int(x) + i) % 7) {
      case 0:
        sum += 1.0f;
        FALL_THROUGH
      case 4:
      case 1:
        if (y > 5.0f) break;
        sum += 10.0f;
        FALL_THROUGH
      default:
        sum *= 2.0f;
        break;
      case 2:
        if (y < 1.0f) return -sum;
        continue;
      case 3:
        for (int j = 0; j < 9; ++j) {
          if (float(j) > y) break;
          switch (j) {
            case 2:
              continue;
            case 3:
              sum += 0.5f;
              break;
            default:
              break;
          }
          sum += 3.0f;
        }
        FALL_THROUGH
      case 6:
        sum -= 4.0f;
    }
    sum += 100.0f;
  }
  return sum;
}

float sortedAt(float x, float y, float z) {
  float values[6] = {x, y, z, x - y, z - x, 1.0f};
  for (int i = 1; i < 6; ++i) {
    float held = values[i];
    int j = i;
    // With both tests joined by &&, the OpenGL compiler of Mesa 22.3 gets this loop wrong.
    for (; j > 0; --j) {
      if (values[j - 1] <= held) break;
      values[j] = values[j - 1];
    }
    values[j] = held;
  }
  return values[int(z) % 6];
}

struct Cell {
  int visits;
  float heights[3];
};

float cells(float x, float y) {
  Cell grid[4];
  for (int i = 0; i < 4; ++i) {
    grid[i].visits = 0;
    for (int j = 0; j < 3; ++j) grid[i].heights[j] = kWeights[2 * i + j];
  }
  for (int i = 0; i <= int(y); ++i) {
    int at = (i * i + int(x)) & 3;
    grid[at].heights[grid[at].visits++ % 3] += kWeights[i];
  }
  Cell chosen = grid[int(y) / 2];
  return chosen.heights[int(x) % 3] + (kIsPrime[int(x)] ? float(chosen.visits) : 0.0f);
}

float advanceOrDiscard(float x, float stride) {
  if (stride < 2.0f && x > 4.0f) discard;
  return x + stride;
}

float discardsInLoop(float x, float stride) {
  while (x < 20.0f) x = advanceOrDiscard(x, stride);
  while (x > 3.0f) x *= 0.5f;
  return x;
}

uint mixBits(uint word) {
  word = word * 2654435769u + 12345u;
  word ^= word >> (11u + (word >> 29u));
  return (word * 40503u) ^ (word >> 16u);
}

int collatzSteps(uint start) {
  int steps = 0;
  for (uint n = start % 200u + 1u; n != 1u; ++steps) n = n % 2u == 0u ? n / 2u : 3u * n + 1u;
  return steps;
}

// Far from singular.
mat4 tilted(vec3 p) {
  return mat4(4, p.x, p.y, 1, p.z, 5, p.x, 0, 1, p.y, 4, p.z, p.y, -1, p.x, 6);
}
