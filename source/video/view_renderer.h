#pragma once

#include "video/pose_buffer.h"
#include "video/shadow_renderer.h"

namespace marsh {

class ResourceCache;
class TargetStack;

/// Collects the draws of the present view, and turns them into shadow maps and the draws of a pass.
class ViewRenderer {
 public:
  ViewRenderer(Backend& backend, ResourceCache& resources, TargetStack& targets)
      : resources_(resources), targets_(targets), shadows_(backend) {}

  /// Starts a frame, with no view. With `facts`, one of the shaders' kWrites bits, draws write those and not colours.
  void beginFrame(Features facts = 0);
  void endFrame();
  [[nodiscard]] bool hasView() const { return hasView_; }
  /// Of the last view.
  [[nodiscard]] float getTime() const { return view_.uniforms.time; }
  [[nodiscard]] const FrameStatistics& getStatistics() const { return statistics_; }

  /// Returns false if the view has more lights or shadows than can be used. If it throws, the old view stays.
  bool setView(const View& view);
  void draw(const char* call, const Mesh& mesh, const Material& material, std::span<const glm::mat4x3> transforms,
            const DrawOptions& options);
  /// Moves what has been collected into the top target's pass.
  void flush();
  /// The same before the target changes, which ends the viewport.
  void leaveTarget();

 private:
  void drawPicture(const char* call, const DrawRequest& request, const Instances& instances);
  void enqueue(const DrawSetup& setup, const Instances& instances);
  void clear();

  ResourceCache& resources_;
  TargetStack& targets_;
  Features facts_ = 0;
  bool hasView_ = false;
  ViewSetup view_;
  /// Empty for the whole target.
  Rect viewport_;
  ViewLights lights_;
  PoseBuffer poses_;
  DrawQueue queue_;
  ShadowRenderer shadows_;
  FrameStatistics statistics_;
};

}  // namespace marsh
