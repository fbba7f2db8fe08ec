#pragma once

#include <marshlight/scene/node.h>

#include <vector>

namespace marsh {

/// The nodes of a scene that are scheduled for updates, in the order of their arrival.
class UpdateList {
 public:
  void add(Node& node);
  void remove(const Node& node);
  /// Nodes that are added meanwhile wait for the next run.
  void run(float seconds);
  [[nodiscard]] bool isRunning() const { return running_; }

 private:
  void closeHoles();

  /// Null where a node has left.
  std::vector<Node*> nodes_;
  std::size_t holeCount_ = 0;
  bool running_ = false;
};

}  // namespace marsh
