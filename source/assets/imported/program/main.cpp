// marshlight_importer EXTENSION reads a model file from its standard input, and prints an answer (../answer.h).
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fcntl.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>
#else
#include <sys/resource.h>
#endif

#include <array>
#include <assimp/Importer.hpp>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "assets/imported/program/conversion.h"
#include "core/fail.h"

namespace marsh::imported {
namespace {

struct KnownFormat {
  std::string_view extension;
  Format format;
  std::string_view name;
};

constexpr auto kKnownFormats = std::to_array<KnownFormat>({{"3ds", Format::ThreeDs, "3DS"},
                                                           {"dae", Format::Collada, "Collada"},
                                                           {"fbx", Format::Fbx, "FBX"},
                                                           {"ms3d", Format::Ms3d, "MS3D"},
                                                           {"x", Format::X, "DirectX"}});

/// All that assimp sees of the disk.
class OneFile final : public Assimp::IOSystem {
 public:
  OneFile(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

  bool Exists(const char* name) const override { return name == name_; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (!Exists(name)) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  std::string name_;
  std::string_view bytes_;
};

/// Returns the stream for the answer. What assimp prints goes elsewhere.
std::FILE* takeStreams() {
#ifdef _WIN32
  _setmode(STDIN_FILENO, _O_BINARY);
  _setmode(STDOUT_FILENO, _O_BINARY);
  std::FILE* const answer = fdopen(dup(STDOUT_FILENO), "wb");
  std::freopen("NUL", "w", stdout);
#else
  std::FILE* const answer = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const rlimit none{};
  setrlimit(RLIMIT_NOFILE, &none);
#endif
  return answer;
}

std::string readInput() {
  std::string input;
  std::vector<char> buffer(256 << 10);
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin))
    input.append(buffer.data(), count);
  return input;
}

Answer importFile(Assimp::Importer& importer, std::string& file, const KnownFormat& known) try {
  mendFile(file, known.format);
  const std::string name = fmt::format("model.{}", known.extension);
  importer.SetIOHandler(new OneFile(name, file));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* const scene = importer.ReadFile(name, aiProcess_Triangulate);
  if (scene == nullptr) fail("{}", importer.GetErrorString());
  return convertScene(*scene, known.format, file);
} catch (const std::exception& error) {
  // assimp may quote all the rest of the file.
  return {.failure = fmt::format("it cannot be read as {}: {:.200}", known.name, error.what())};
}

[[noreturn]] void serve(const KnownFormat& known) {
  std::FILE* const output = takeStreams();
  // assimp would catch the exception, and go on or report something else.
  std::set_new_handler([] { std::_Exit(kOutOfMemoryCode); });
  std::string file = readInput();
  Assimp::Importer importer;
  Answer answer = importFile(importer, file, known);
  AnswerWriter([&](const void* data, std::size_t size) {
    if (size > 0) std::fwrite(data, 1, size, output);
  }).write(answer);
  // Freeing the scene would only take time.
  std::_Exit(std::fflush(output) == 0 ? 0 : 1);
}

}  // namespace
}  // namespace marsh::imported

int main(int count, char** arguments) {
  for (const auto& known : marsh::imported::kKnownFormats) {
    if (count == 2 && known.extension == arguments[1]) marsh::imported::serve(known);
  }
  std::fputs("Programs that use Marshlight run this to read models. To look at one, use the marshlight tool.\n",
             stderr);
  return 2;
}
