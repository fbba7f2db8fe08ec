#pragma once

#include <vector>

#include "core/fail.h"

namespace marsh {

/// The item that an index in `ModelData` names.
template <class Item>
const Item& pickItem(const std::vector<Item>& items, std::size_t index, const char* kind) {
  if (index >= items.size()) fail("ModelNode::create: there is no {} {} among {}", kind, index, items.size());
  return items[index];
}

}  // namespace marsh
