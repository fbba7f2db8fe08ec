// SceneSaver: skins and clips, which refer to nodes and so come after them.
#include "scene/affine.h"
#include "scene/model/model_tree.h"
#include "scene/saving/scene_saver.h"

namespace marsh {

void SceneSaver::addSkin(const AnimatedMeshNode& mesh) {
  Skeleton& skeleton = *mesh.skeleton_;
  skeleton.update();
  const std::size_t self = nodes_.at(&mesh);
  const glm::mat4 modelWorld =
      skeleton.getModel() ? skeleton.getModel()->getWorldTransform() : mesh.getWorldTransform();
  // Instances repeat a skinned mesh in the space of its model, which will be that of the whole file.
  if (std::vector<glm::mat4x3>& instances = model_.nodes[self].instances; !instances.empty()) {
    const glm::mat4 fileWorld = top_.getParent() ? top_.getParent()->getWorldTransform() : glm::mat4(1.0f);
    const glm::mat4x3 toFile = findTransformInto(fileWorld, modelWorld);
    const glm::mat4x3 toModel = findTransformInto(modelWorld, fileWorld);
    for (glm::mat4x3& instance : instances) instance = combine(combine(toFile, instance), toModel);
  }
  if (const auto known = skins_.find(&skeleton); known != skins_.end()) {
    model_.nodes[self].skin = known->second;
    return;
  }

  const glm::mat4x3 toMesh = combine(findTransformInto(mesh.getWorldTransform(), modelWorld), skeleton.getHandedness());
  ModelData::Skin skin;
  bool isWhole = true;
  for (std::size_t joint = 0; joint < skeleton.getJoints().size(); ++joint) {
    // A joint that is not saved stands still where it is now.
    const std::optional<std::size_t> node = findNode(skeleton.getJointNode(joint));
    isWhole = isWhole && node;
    skin.joints.push_back(node.value_or(self));
    skin.inverseBindMatrices.push_back(node ? skeleton.getInverseBind(joint)
                                            : combine(toMesh, skeleton.getJoints()[joint]));
  }
  if (isWhole) {
    skins_[&skeleton] = model_.skins.size();
  } else {
    warnings_.insert("joints of the mesh \"" + mesh.getName() +
                     "\" are outside what is saved, so they keep their pose");
  }
  model_.nodes[self].skin = model_.skins.size();
  model_.skins.push_back(std::move(skin));
}

void SceneSaver::addClips(const ModelNode& model) {
  const ModelTree& tree = model.getTree();
  const std::vector<Clip>& clips = model.getBlueprint().clips.clips;
  for (std::size_t index = 0; index < clips.size(); ++index) {
    ModelData::Animation animation{.name = model.getAnimations()[index].name,
                                   .duration = clips[index].duration,
                                   .framesPerSecond = clips[index].framesPerSecond};
    for (const Clip::Timeline& timeline : clips[index].timelines) {
      for (const Clip::Track& track : timeline.tracks) {
        const std::optional<std::size_t> node = findNode(tree.getMovedNode(track.slot));
        if (!node) continue;
        animation.channels.push_back({.node = *node,
                                      .property = track.slot.property,
                                      .interpolation = track.interpolation,
                                      .times = timeline.times,
                                      .values = track.values,
                                      .keyTargets = track.keyTargets,
                                      .period = timeline.period});
      }
    }
    if (clips[index].autoplay && model.getPlayingAnimation() == index) {
      // The file is one model, which plays one clip at a time.
      if (autoplay_) {
        std::vector<ModelData::Channel>& channels = model_.animations[*autoplay_].channels;
        channels.insert(channels.end(), animation.channels.begin(), animation.channels.end());
      } else {
        autoplay_ = model_.animations.size();
        animation.autoplay = true;
      }
    }
    model_.animations.push_back(std::move(animation));
  }
}

}  // namespace marsh
