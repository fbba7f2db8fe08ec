#pragma once

#include <marshlight/core/ref.h>

#include <memory>

namespace marsh {

class Residency;

/// Data that drivers copy on first use. It belongs to no device: several may draw it, and it may outlive them.
class Resource : public RefCounted {
 public:
  ~Resource() override;

 protected:
  Resource();

 private:
  friend class Residency;
  std::unique_ptr<Residency> residency_;
};

}  // namespace marsh
