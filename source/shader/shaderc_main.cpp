// The build's shader compiler: writes the C++ for one built-in program or one user's shader.

#include <cctype>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "core/fail.h"
#include "shader/user/cpp_writer.h"

namespace marsh::shader {
namespace {

std::string readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read {}", path);
  return {std::istreambuf_iterator<char>(file), {}};
}

void writeFile(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) fail("cannot write {}", path);
}

std::string nameFile(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

CompiledStage readStage(const std::string& stem) {
  const std::string bytes = readFile(stem + ".spv");
  CompiledStage stage{std::vector<std::uint32_t>(bytes.size() / 4), {}};
  std::memcpy(stage.spirv.data(), bytes.data(), stage.spirv.size() * 4);
  // Without it the SPIR-V can still be checked.
  if (std::filesystem::exists(stem + ".glsl")) stage.glsl = readFile(stem + ".glsl");
  return stage;
}

/// Reads STEM.vert.spv, STEM.frag.spv, STEM.vert.glsl and STEM.frag.glsl, and writes STEM.cpp.
void compileBuiltIn(const std::string& name, const std::string& stem) {
  const std::string path = stem + ".cpp";
  writeFile(path, writeBuiltInProgram(nameFile(path), name, readStage(stem + ".vert"), readStage(stem + ".frag")));
}

/// "old_film.glsl" gives "createOldFilmShader".
std::string nameFunction(const std::string& path) {
  std::string name = "create";
  bool startsWord = true;
  for (const unsigned char letter : std::filesystem::path(path).stem().string()) {
    if (std::isalnum(letter)) name += static_cast<char>(startsWord ? std::toupper(letter) : letter);
    startsWord = !std::isalnum(letter);
  }
  return name + "Shader";
}

std::string escapeForMake(const std::string& path) {
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

/// Writes STEM.cpp, STEM.h, and the files that were read to STEM.d.
void compileUser(const std::string& source, const std::string& stem, const std::string& space) {
  std::string rule = escapeForMake(stem + ".cpp") + ":";
  const auto read = [&](const std::string& path) {
    rule += " " + escapeForMake(path);
    return readFile(path);
  };
  UserShader shader = compileUserShader(source, read(source), read);
  shader.declared.name = nameFile(source);
  const std::string function = nameFunction(source);
  writeFile(stem + ".cpp", writeShaderSource(nameFile(stem + ".cpp"), space, function, shader));
  writeFile(stem + ".h", writeShaderHeader(space, function));
  writeFile(stem + ".d", rule + "\n");
}

}  // namespace
}  // namespace marsh::shader

int main(int argc, char** argv) {
  const bool isUser = (argc == 4 || argc == 5) && std::string_view(argv[1]) == "--user";
  if (!isUser && argc != 3) {
    std::fputs("usage: marshlight_shaderc NAME STEM\n       marshlight_shaderc --user FILE STEM [NAMESPACE]\n", stderr);
    return 2;
  }
  try {
    if (isUser) {
      marsh::shader::compileUser(argv[2], argv[3], argc == 5 ? argv[4] : "");
    } else {
      marsh::shader::compileBuiltIn(argv[1], argv[2]);
    }
  } catch (const std::exception& error) {
    // A user's error starts with its file and line, where an editor looks for them.
    if (!isUser) std::fprintf(stderr, "shader %s: ", argv[1]);
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
