#include "shader/user/outline.h"

#include <algorithm>
#include <map>

namespace marsh::shader {
namespace {

// The compilers recurse over brackets and over chains of operators.
constexpr std::size_t kMaxNesting = 64;
constexpr std::size_t kMaxStatementTokens = 8192;

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

/// Follows the brackets that are open.
class Nesting {
 public:
  void pass(const Token& token) {
    statementLength_ = token == ";" ? 0 : statementLength_ + 1;
    if (statementLength_ > kMaxStatementTokens) failAt(token, "a statement has over {} tokens", kMaxStatementTokens);
    if (kOpeners.find(token.text[0]) != std::string_view::npos) open_.push_back(&token);
    if (open_.size() > kMaxNesting) failAt(token, "brackets are nested over {} deep", kMaxNesting);
    const std::size_t closer = kClosers.find(token.text[0]);
    if (closer == std::string_view::npos) return;
    if (open_.empty()) failAt(token, "this '{}' closes nothing", token.text);
    if (open_.back()->text[0] != kOpeners[closer]) failOpen();
    open_.pop_back();
  }

  [[nodiscard]] bool isTop() const { return open_.empty(); }
  [[noreturn]] void failOpen() const { failAt(*open_.back(), "this '{}' is never closed", open_.back()->text); }

 private:
  std::vector<const Token*> open_;
  std::size_t statementLength_ = 0;
};

Item firstItem(Tokens tokens) {
  if (tokens[0].startsDirective) {
    const Tokens directive = firstDirective(tokens);
    return {directive, directive.size() > 2 && directive[1] == "define" ? directive[2].text : ""};
  }
  Item item{tokens};
  Nesting nesting;
  bool hasValue = false;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.inDirective) continue;
    hasValue = hasValue || token == "=";
    if (token == "(" && nesting.isTop() && index > 1 && !hasValue && !item.isFunction) {
      item.name = tokens[index - 1].text;
      item.isFunction = true;
    }
    if (token == "{" && hasValue && !item.isFunction && index > 0 && tokens[index - 1] == ")") {
      failAt(tokens[0], "a ';' is missing");
    }
    nesting.pass(token);
    if (nesting.isTop() && (token == ";" || (token == "}" && item.isFunction))) {
      item.tokens = tokens.first(index + 1);
      return item;
    }
  }
  if (!nesting.isTop()) nesting.failOpen();
  failAt(tokens.back(), "a ';' is missing");
}

}  // namespace

std::vector<Item> outline(Tokens tokens) {
  std::vector<Item> items;
  while (!tokens.empty()) {
    items.push_back(firstItem(tokens));
    tokens = tokens.subspan(items.back().tokens.size());
  }
  return items;
}

Names findGlobalNames(std::span<const Item> items) {
  Names names;
  for (const Item& item : items) {
    if (!item.name.empty()) names.insert(item.name);
    if (item.isFunction || item.tokens[0].inDirective) continue;
    // The members of a uniform block are global, and those of a struct are not.
    const bool isStruct = item.tokens[0] == "struct";
    for (std::size_t index = 1; index + 1 < item.tokens.size(); ++index) {
      const Token& next = item.tokens[index + 1];
      const bool endsName = next == ";" || next == "=" || next == "{";
      if (endsName && item.tokens[index - 1].isName() && item.tokens[index].isName()) {
        names.insert(item.tokens[index].text);
      }
      if (isStruct) break;
    }
  }
  return names;
}

std::vector<Item> keepReachable(std::span<const Item> items, std::string_view entry) {
  std::multimap<std::string_view, const Item*> byName;
  for (const Item& item : items) byName.emplace(item.name, &item);
  // What has no name is always compiled.
  Names reached{entry, ""};
  std::vector<std::string_view> waiting(reached.begin(), reached.end());
  while (!waiting.empty()) {
    const auto [first, last] = byName.equal_range(waiting.back());
    waiting.pop_back();
    for (auto found = first; found != last; ++found) {
      const Tokens tokens = found->second->tokens;
      for (std::size_t index = 0; index < tokens.size(); ++index) {
        // `vertex` and `surface` are natural names for a variable too.
        const std::string_view name = tokens[index].text;
        const bool isCall = index + 1 < tokens.size() && tokens[index + 1] == "(";
        if (!isCall && (name == "vertex" || name == "surface")) continue;
        if (byName.contains(name) && reached.insert(name).second) waiting.push_back(name);
      }
    }
  }
  std::vector<Item> kept;
  std::ranges::copy_if(items, std::back_inserter(kept),
                       [&](const Item& item) { return !item.isFunction || reached.contains(item.name); });
  return kept;
}

}  // namespace marsh::shader
