// Objects as one would draw them in OpenGL with no engine: static buffers, one instanced draw that is sorted ahead of
// time, and the least shader that does the job.

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <fmt/core.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "bench/gl_target.h"
#include "bench/peers.h"
#include "core/fail.h"
#include "headless/headless_context.h"

namespace marsh::bench {
namespace {

constexpr const char* kVertexShader = R"(#version 330
uniform mat4 viewProjection;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texCoord;
layout(location = 3) in mat4x3 model;
out vec3 worldNormal;
out vec2 uv;
void main() {
  gl_Position = viewProjection * vec4(model * vec4(position, 1.0), 1.0);
  worldNormal = mat3(model) * normal;
  uv = texCoord;
})";

constexpr const char* kLitShader = R"(#version 330
uniform sampler2D albedo;
uniform vec3 sun;
uniform float ambient;
in vec3 worldNormal;
in vec2 uv;
out vec4 color;
void main() {
  color = vec4(texture(albedo, uv).rgb * (ambient + max(dot(normalize(worldNormal), sun), 0.0)), 1.0);
})";

constexpr const char* kUnlitShader = R"(#version 330
uniform sampler2D albedo;
in vec2 uv;
out vec4 color;
void main() { color = texture(albedo, uv); })";

template <class T>
void bindNewBuffer(GLenum target, const std::vector<T>& contents) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(contents.size() * sizeof(T)), contents.data(), GL_STATIC_DRAW);
}

void setAttribute(GLuint location, GLint components, GLsizei stride = 0, std::size_t offset = 0) {
  glEnableVertexAttribArray(location);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
  glVertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<const void*>(offset));
}

class PlainGl final : public Contender {
 public:
  PlainGl(Objects scene, Size size) : Contender("Plain GL"), scene_(std::move(scene)), size_(size) {
    context_->makeCurrent();
    bindNewGlTarget(size);
    createProgram();
    uploadGeometry();
    uploadTexture();
    // Sorted layers that blend have no use for depth.
    glEnable(blends() ? GL_BLEND : GL_DEPTH_TEST);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_CULL_FACE);
    // The picture is drawn upside down, so that it reads back from the top.
    glFrontFace(GL_CW);
    if (const GLenum error = glGetError()) fail("plain GL: error {:#x} while setting up", error);
  }

  void run(int frame) override {
    context_->makeCurrent();
    glm::mat4 projection = glm::perspective(kFieldOfView, aspectOf(size_), kNearPlane, scene_.farPlane);
    projection[1][1] = -projection[1][1];
    const glm::mat4 viewProjection = projection * glm::lookAt(scene_.cameraAt(frame), glm::vec3(0), glm::vec3(0, 1, 0));
    glUniformMatrix4fv(viewProjection_, 1, GL_FALSE, &viewProjection[0][0]);
    glClear(GL_COLOR_BUFFER_BIT | (blends() ? 0 : GL_DEPTH_BUFFER_BIT));
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(scene_.mesh.indices.size()), GL_UNSIGNED_INT, nullptr,
                            static_cast<GLsizei>(scene_.objects.size()));
    glFinish();
  }

  Outcome readOutcome() override {
    context_->makeCurrent();
    return readGlTarget(size_);
  }

 private:
  [[nodiscard]] bool blends() const { return scene_.look == Objects::Look::Blended; }

  void createProgram() {
    const GLuint program = glCreateProgram();
    const char* const fragmentShader = scene_.look == Objects::Look::Lit ? kLitShader : kUnlitShader;
    for (const auto& [stage, source] :
         {std::pair(GL_VERTEX_SHADER, kVertexShader), {GL_FRAGMENT_SHADER, fragmentShader}}) {
      const GLuint shader = glCreateShader(stage);
      glShaderSource(shader, 1, &source, nullptr);
      glCompileShader(shader);
      glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    const glm::vec3 sun = kTowardsSun * kSunlight;
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, &sun.x);
    glUniform1f(glGetUniformLocation(program, "ambient"), kAmbient);
    viewProjection_ = glGetUniformLocation(program, "viewProjection");
  }

  void uploadGeometry() {
    GLuint vertexArray = 0;
    glGenVertexArrays(1, &vertexArray);
    glBindVertexArray(vertexArray);
    bindNewBuffer(GL_ELEMENT_ARRAY_BUFFER, scene_.mesh.indices);
    bindNewBuffer(GL_ARRAY_BUFFER, scene_.mesh.positions);
    setAttribute(0, 3);
    bindNewBuffer(GL_ARRAY_BUFFER, scene_.mesh.normals);
    setAttribute(1, 3);
    bindNewBuffer(GL_ARRAY_BUFFER, scene_.mesh.texCoords);
    setAttribute(2, 2);

    // Sorted once, and for free: the camera only sways.
    std::vector<glm::mat4x3> models;
    for (const Objects::Object& object : scene_.objects) {
      models.emplace_back(glm::mat3_cast(object.rotation))[3] = object.position;
    }
    std::ranges::sort(models, {}, [eye = scene_.cameraAt(0)](const glm::mat4x3& model) { return -dot(model[3], eye); });
    if (blends()) std::ranges::reverse(models);
    bindNewBuffer(GL_ARRAY_BUFFER, models);
    for (GLuint column = 0; column < 4; ++column) {
      setAttribute(3 + column, 3, sizeof(glm::mat4x3), column * sizeof(glm::vec3));
      glVertexAttribDivisor(3 + column, 1);
    }
  }

  void uploadTexture() const {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    const auto [width, height] = scene_.texture.getSize();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 scene_.texture.getPixels().data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  }

  /// Everything that was made in it goes with it.
  std::unique_ptr<GlContext> context_ = createHeadlessContext();
  Objects scene_;
  Size size_;
  GLint viewProjection_ = -1;
};

}  // namespace

std::unique_ptr<Contender> createPlainGlPeer(const Objects& scene, Size size) {
  return std::make_unique<PlainGl>(scene, size);
}

}  // namespace marsh::bench
