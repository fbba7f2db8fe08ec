#include <marshlight/io/file_system.h>
#include <marshlight/scene/node.h>
#include <marshlight/scene/node_names.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <vector>

#include "core/fail.h"

namespace marsh {
namespace {

struct Entry {
  const Node* node;
  const std::string* name;
  std::uint32_t parent;
};

std::vector<Entry> listDescendants(const Node& top) {
  std::vector<Entry> entries = {{&top, &top.getName(), 0}};
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Entry parent = entries[index];
    for (const Ref<Node>& child : parent.node->getChildren()) {
      if (child->getId() == 0) fail("saveNodeNames: the nodes are in no scene, so they have no ids");
      entries.push_back({child.get(), child->getName().empty() ? parent.name : &child->getName(),
                         index == 0 ? 0 : parent.node->getId()});
    }
  }
  entries.erase(entries.begin());
  std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.node->getId(); });
  return entries;
}

}  // namespace

void saveNodeNames(const Node& top, std::string_view path) {
  std::string text = "{";
  for (const Entry& entry : listDescendants(top)) {
    const std::string name = nlohmann::json(*entry.name).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    text += text.size() == 1 ? "\n" : ",\n";
    text += fmt::format(R"(  "{}": {{"name": {}, "parent": {}}})", entry.node->getId(), name, entry.parent);
  }
  text += "\n}\n";
  writeFile(path, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

}  // namespace marsh
