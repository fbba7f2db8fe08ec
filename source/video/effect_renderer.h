#pragma once

#include <marshlight/video/post_effect.h>

#include <array>
#include <vector>

#include "video/draw_queue.h"

namespace marsh {

class TargetStack;

/// Draws post effects, and holds the pictures that the screen's chain of them reads.
class EffectRenderer {
 public:
  EffectRenderer(Backend& backend, ResourceCache& resources, TargetStack& targets)
      : backend_(backend), resources_(resources), targets_(targets) {}

  void setChain(std::vector<Ref<PostEffect>> chain);
  [[nodiscard]] const std::vector<Ref<PostEffect>>& getChain() const { return chain_; }

  /// What a frame draws into in place of the screen, or an empty handle for the screen itself.
  TextureHandle getScreenStandIn(Size size, int msaa);
  /// If the only target is that stand-in, runs the chain, and leaves the screen as the only target.
  void applyChain(float time);
  /// Adds a draw to the top target.
  void draw(const PostEffect& effect, const Ref<Texture>& picture, float time);

 private:
  DrawSetup setUp(const PostEffect& effect, const Ref<Texture>& picture);
  void add(DrawSetup setup, const Rect& viewport, Size picture, float time);

  Backend& backend_;
  ResourceCache& resources_;
  TargetStack& targets_;
  std::vector<Ref<PostEffect>> chain_;
  Ref<Texture> standIn_;
  /// The effects before the last draw into these in turn.
  std::array<Ref<Texture>, 2> steps_;
  DrawQueue queue_;
};

}  // namespace marsh
