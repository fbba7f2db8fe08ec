#pragma once

#include <marshlight/core/ref.h>

#include <cstddef>
#include <iterator>

namespace marsh {

class ChildSlots;
class Node;

/// A live view of a node's children, in the order in which they were added. It is valid while that node lives.
///
/// The tree may change inside a loop over the list: the loop visits, once each, the children that were there when it
/// began and are still there when their turn comes.
class ChildList {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Ref<Node>;
    using difference_type = std::ptrdiff_t;
    using pointer = const Ref<Node>*;
    using reference = const Ref<Node>&;

    Iterator();
    Iterator(const Iterator& other);
    Iterator& operator=(const Iterator& other);
    ~Iterator();

    reference operator*() const { return child_; }
    pointer operator->() const { return &child_; }
    Iterator& operator++();
    Iterator operator++(int);
    bool operator==(const Iterator& other) const { return child_ == other.child_; }

   private:
    friend class ChildList;

    Ref<ChildSlots> slots_;
    Ref<Node> child_;
    std::size_t next_ = 0;
    std::size_t end_ = 0;
  };

  explicit ChildList(const Node& parent) : parent_(&parent) {}

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// Throws `Error` if there is no such child, as do `front` and `back`.
  Ref<Node> operator[](std::size_t index) const;
  [[nodiscard]] Ref<Node> front() const;
  [[nodiscard]] Ref<Node> back() const;

  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] static Iterator end() { return {}; }

 private:
  const Node* parent_;
};

}  // namespace marsh
