#pragma once

#include <marshlight/video/resource.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "video/backend.h"
#include "video/shader_programs.h"

namespace marsh {

struct TextureCopy {
  TextureHandle handle;
  bool mipmapped = false;
};

struct GeometryCopy {
  GeometryHandle handle{};
  /// Of the mesh that it holds.
  std::uint64_t revision = 0;
  /// The last frame with a draw of it.
  std::uint64_t frame = 0;
  bool canBeUpdated = false;
};

/// What one backend holds of one resource. Handles are empty until they are needed.
struct ResourceCopy {
  GeometryCopy geometry{};
  GeometryCopy edges{};
  TextureCopy color{};
  TextureCopy data{};
  /// They live until the backend has forgotten them.
  std::shared_ptr<const ShaderPrograms> programs{};
};

/// The copies that a driver has yet to free. Resources may die on any thread, and after the driver.
class ReleaseQueue {
 public:
  void push(const ResourceCopy& copy);
  /// Replaces the contents of `copies` with those of the queue, which becomes empty.
  void takeAll(std::vector<ResourceCopy>& copies);
  /// Says that the driver is gone, and its copies with it.
  void close() { closed_ = true; }
  [[nodiscard]] bool isClosed() const { return closed_; }

 private:
  std::mutex mutex_;
  std::vector<ResourceCopy> copies_;
  std::atomic<bool> closed_ = false;
};

/// A resource's copies, one for each driver that has used it. They go to their drivers' queues when it dies.
class Residency {
 public:
  Residency() = default;
  Residency(const Residency&) = delete;
  Residency& operator=(const Residency&) = delete;
  ~Residency();

  /// The copy of the driver that owns `queue`; no other driver touches it. Only the first call takes a lock.
  static ResourceCopy& copyOf(const Resource& resource, const std::shared_ptr<ReleaseQueue>& queue) {
    Residency& residency = *resource.residency_;
    for (Entry* entry = &residency.first_; entry; entry = entry->next.load(std::memory_order_acquire)) {
      if (entry->owner.load(std::memory_order_acquire) == queue.get()) return entry->copy;
    }
    return residency.claim(queue);
  }

 private:
  /// Entries are never unlinked, so that readers need no lock. Those of dead drivers are used again.
  struct Entry {
    std::atomic<const ReleaseQueue*> owner = nullptr;
    ResourceCopy copy;
    std::atomic<Entry*> next = nullptr;
    std::unique_ptr<Entry> ownedNext;
    std::shared_ptr<ReleaseQueue> queue;
  };

  ResourceCopy& claim(const std::shared_ptr<ReleaseQueue>& queue);

  Entry first_;
  std::mutex mutex_;
};

}  // namespace marsh
