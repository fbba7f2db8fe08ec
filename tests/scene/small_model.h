#pragma once

#include <string_view>

namespace marsh::test {

/// One triangle, used by two nodes, and three cameras of which the scene places the last two, the last one first.
inline constexpr std::string_view kSmallModel = R"({
  "asset": {"version": "2.0"},
  "scenes": [{"nodes": [0, 1, 3]}],
  "nodes": [{"name": "top view", "camera": 2, "translation": [0, 0, 5]},
            {"name": "left", "mesh": 0, "translation": [-2, 0, 0], "children": [2]},
            {"name": "right", "mesh": 0, "camera": 1, "translation": [4, 0, 0]}, {}],
  "cameras": [{"name": "spare", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}},
              {"name": "side", "type": "perspective", "perspective": {"yfov": 0.7, "znear": 1}},
              {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
  "materials": [{"name": "paint"}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                 "min": [0, 0, 0], "max": [1, 1, 0]}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"byteLength": 36,
               "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

}  // namespace marsh::test
