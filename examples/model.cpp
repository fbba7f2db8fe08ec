// Loads the glTF model that is named on the command line, or else a small one from memory.
#include <string_view>

#include "example.h"

// One gem of eight faces, used by two nodes.
constexpr std::string_view kGems = R"({
  "asset": {"version": "2.0"},
  "scenes": [{"nodes": [0, 1]}],
  "nodes": [{"name": "large", "mesh": 0, "scale": [1, 1.5, 1]},
            {"name": "small", "mesh": 0, "scale": [0.5, 0.75, 0.5], "translation": [1.9, -0.75, 0]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
  "materials": [{"pbrMetallicRoughness":
                   {"baseColorFactor": [0.02, 0.5, 0.25, 1], "metallicFactor": 0.2, "roughnessFactor": 0.3}}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
                 "min": [-1, -1, -1], "max": [1, 1, 1]},
                {"bufferView": 1, "componentType": 5121, "count": 24, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 24}],
  "buffers": [{"byteLength": 96, "uri": "data:application/octet-stream;base64,)"
                                   "AACAPwAAAAAAAAAAAAAAAAAAAAAAAIC/AACAvwAAAAAAAAAAAAAAAAAAAAAAAIA/"
                                   "AAAAAAAAgD8AAAAAAAAAAAAAgL8AAAAAAAEEAQAFAQIEAgEFAgMEAwIFAwAEAAMF"
                                   R"("}]})";

int main(int argc, char** argv) {
  return Example::main(argc, argv, [](Example& example) {
    if (example.file.empty()) {
      example.file = "gems.gltf";
      example.device->getFileSystem().addMemoryFile(example.file, {kGems.begin(), kGems.end()});
    }
    example.scene.addModel(example.file);
    example.scene.addOrbitCamera();
    while (example.run()) example.drawFrame();
  });
}
