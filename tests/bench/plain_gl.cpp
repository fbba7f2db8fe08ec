// LitObjects as one would draw them in OpenGL with no engine: static buffers, one instanced draw sorted front to back,
// and the least shader that does the job.

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <fmt/core.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "bench/contender.h"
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

constexpr const char* kFragmentShader = R"(#version 330
uniform sampler2D albedo;
uniform vec3 sun;
uniform float ambient;
in vec3 worldNormal;
in vec2 uv;
out vec4 color;
void main() {
  color = vec4(texture(albedo, uv).rgb * (ambient + max(dot(normalize(worldNormal), sun), 0.0)), 1.0);
})";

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

void attachRenderbuffer(GLenum attachment, GLenum format, Size size) {
  GLuint buffer = 0;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorage(GL_RENDERBUFFER, format, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

class PlainGl final : public Contender {
 public:
  PlainGl(LitObjects scene, Size size) : Contender("Plain GL"), scene_(std::move(scene)), size_(size) {
    context_->makeCurrent();
    createTarget();
    createProgram();
    uploadGeometry();
    uploadTexture();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    // The picture is drawn upside down, so that it reads back from the top.
    glFrontFace(GL_CW);
    if (const GLenum error = glGetError()) fail("plain GL: error {:#x} while setting up", error);
  }

  void draw(int frame) override {
    context_->makeCurrent();
    const float aspect = static_cast<float>(size_.width) / static_cast<float>(size_.height);
    glm::mat4 projection =
        glm::perspective(LitObjects::kFieldOfView, aspect, LitObjects::kNearPlane, LitObjects::kFarPlane);
    projection[1][1] = -projection[1][1];
    const glm::mat4 viewProjection = projection * glm::lookAt(scene_.cameraAt(frame), glm::vec3(0), glm::vec3(0, 1, 0));
    glUniformMatrix4fv(viewProjection_, 1, GL_FALSE, &viewProjection[0][0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(scene_.mesh.indices.size()), GL_UNSIGNED_INT, nullptr,
                            static_cast<GLsizei>(scene_.objects.size()));
    glFinish();
  }

  Image readPixels() override {
    context_->makeCurrent();
    Image image(size_);
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, image.getPixels().data());
    return image;
  }

 private:
  void createTarget() {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, size_);
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, size_);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glViewport(0, 0, size_.width, size_.height);
    const glm::vec4 background = LitObjects::kBackground.toLinear();
    glClearColor(background.r, background.g, background.b, 1.0f);
  }

  void createProgram() {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair(GL_VERTEX_SHADER, kVertexShader), {GL_FRAGMENT_SHADER, kFragmentShader}}) {
      const GLuint shader = glCreateShader(stage);
      glShaderSource(shader, 1, &source, nullptr);
      glCompileShader(shader);
      glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    const glm::vec3 sun = LitObjects::kTowardsSun * LitObjects::kSunlight;
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, &sun.x);
    glUniform1f(glGetUniformLocation(program, "ambient"), LitObjects::kAmbient);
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
    for (const LitObjects::Object& object : scene_.objects) {
      models.emplace_back(glm::mat3_cast(object.rotation))[3] = object.position;
    }
    std::ranges::sort(models, {}, [eye = scene_.cameraAt(0)](const glm::mat4x3& model) { return -dot(model[3], eye); });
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
  LitObjects scene_;
  Size size_;
  GLint viewProjection_ = -1;
};

}  // namespace

std::unique_ptr<Contender> createPlainGlContender(const LitObjects& scene, Size size) {
  return std::make_unique<PlainGl>(scene, size);
}

}  // namespace marsh::bench
