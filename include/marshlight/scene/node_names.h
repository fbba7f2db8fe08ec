#pragma once

#include <string_view>

namespace marsh {

class Node;

/// Writes a JSON object that maps the id of each descendant of `top` to its `name` and the id of its `parent`, or 0
/// under `top` itself. A node with no name takes its parent's, as the parts of a model's mesh need to. Throws `Error`
/// if a node has no id because it is in no scene, or if writing fails. A file that was at `path` is then still whole.
void saveNodeNames(const Node& top, std::string_view path);

}  // namespace marsh
