#pragma once

#include <glm/mat3x3.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

// Writes small MD2 and MD3 files. Everything is in Quake's axes.
namespace marsh::test {

struct Packed {
  template <class... Values>
  void add(const Values&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  }
  void addName(std::string name, std::size_t size) {
    name.resize(size);
    bytes += name;
  }
  /// Makes the number at `field` point to what is added next.
  void pointHere(std::size_t field, std::size_t from = 0) {
    set(field, static_cast<std::int32_t>(bytes.size() - from));
  }
  void set(std::size_t field, std::int32_t value) { std::memcpy(&bytes[field], &value, sizeof value); }

  std::string bytes;
};

/// A roof along Y, two units wide and long and one high, with a seam on its ridge. Frame N lies N units along X.
inline Packed packMd2(const std::vector<std::string>& frames, const std::vector<std::string>& skins = {}) {
  Packed file{"IDP2"};
  file.add(8, 8, 4, 40 + 4 * 4, static_cast<int>(skins.size()), 4, 4, 2, 0, static_cast<int>(frames.size()));
  file.add(std::array<int, 6>{});
  file.pointHere(44);
  for (const std::string& skin : skins) file.addName(skin, 64);
  file.pointHere(48);
  file.add(std::array<std::int16_t, 8>{0, 0, 3, 0, 3, 3, 7, 1});
  file.pointHere(52);
  file.add(std::array<std::uint16_t, 12>{0, 1, 2, 0, 1, 2, 3, 2, 1, 0, 2, 3});
  file.pointHere(56);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    file.add(0.5f, 0.25f, 0.125f, static_cast<float>(frame) - 1.0f, 0.0f, 0.0f);
    file.addName(frames[frame], 16);
    file.add(std::array<std::uint8_t, 16>{0, 0, 0, 0, 2, 8, 8, 0, 2, 0, 8, 0, 4, 0, 0, 0});
  }
  return file;
}

struct Md3Surface {
  std::string name = "skin";
  std::string shader{};
};

/// Each surface is a triangle that faces up, N units high in frame N. Each tag is at (N, 2, 10), turned a quarter about
/// Z, and with axes that are 3 long.
inline Packed packMd3(int frames, const std::vector<Md3Surface>& surfaces, const std::vector<std::string>& tags = {}) {
  Packed file{"IDP3"};
  file.add(15, std::array<char, 64>{}, 0, frames, static_cast<int>(tags.size()), static_cast<int>(surfaces.size()));
  file.add(std::array<int, 5>{});
  file.pointHere(92);
  for (int frame = 0; frame < frames; ++frame) {
    file.add(std::array<float, 10>{});
    file.addName("frame" + std::to_string(frame), 16);
  }
  file.pointHere(96);
  for (int frame = 0; frame < frames; ++frame) {
    for (const std::string& tag : tags) {
      file.addName(tag, 64);
      file.add(glm::vec3(frame, 2, 10), glm::mat3(0, 3, 0, -3, 0, 0, 0, 0, 3));
    }
  }
  file.pointHere(100);
  for (const Md3Surface& surface : surfaces) {
    const std::size_t start = file.bytes.size();
    file.bytes += "IDP3";
    file.addName(surface.name, 64);
    file.add(0, frames, 1, 3, 1, std::array<int, 5>{});
    file.pointHere(start + 88, start);
    file.add(0, 2, 1);
    file.pointHere(start + 92, start);
    file.addName(surface.shader, 68);
    file.pointHere(start + 96, start);
    file.add(0.0f, 0.25f, 1.0f, 0.25f, 0.0f, 0.75f);
    file.pointHere(start + 100, start);
    for (int frame = 0; frame < frames; ++frame) {
      const auto z = static_cast<std::int16_t>(64 * frame);
      // The normals point along Z, X and Y.
      file.add(std::array<std::int16_t, 12>{0, 0, z, 0, 64, 0, z, 0x0040, 0, 128, z, 0x4040});
    }
    file.pointHere(start + 104, start);
  }
  return file;
}

}  // namespace marsh::test
