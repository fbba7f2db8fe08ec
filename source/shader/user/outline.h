#pragma once

#include <set>

#include "shader/user/tokens.h"

namespace marsh::shader {

/// A function, a directive, or a declaration up to its semicolon.
struct Item {
  Tokens tokens;
  /// Of a function, its prototype or a macro; otherwise empty.
  std::string_view name{};
  bool isFunction = false;
};

using Names = std::set<std::string_view>;

/// Cuts GLSL into what lies at its top level. Throws Error where brackets do not match.
std::vector<Item> outline(Tokens tokens);

/// The functions, variables and types that `items` declare.
Names findGlobalNames(std::span<const Item> items);

/// Leaves out the functions that `entry` never reaches: one stage cannot compile what only the other may do.
std::vector<Item> keepReachable(std::span<const Item> items, std::string_view entry);

}  // namespace marsh::shader
