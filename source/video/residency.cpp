#include "video/residency.h"

namespace marsh {

Resource::Resource() : residency_(std::make_unique<Residency>()) {}

Resource::~Resource() = default;

void ReleaseQueue::push(const ResourceCopy& copy) {
  if (isClosed()) return;
  const std::scoped_lock lock(mutex_);
  copies_.push_back(copy);
}

void ReleaseQueue::takeAll(std::vector<ResourceCopy>& copies) {
  copies.clear();
  const std::scoped_lock lock(mutex_);
  copies.swap(copies_);
}

Residency::~Residency() {
  for (const Entry* entry = &first_; entry; entry = entry->ownedNext.get()) {
    if (entry->queue) entry->queue->push(entry->copy);
  }
}

ResourceCopy& Residency::claim(const std::shared_ptr<ReleaseQueue>& queue) {
  const std::scoped_lock lock(mutex_);
  Entry* entry = &first_;
  while (entry->queue && !entry->queue->isClosed()) {
    if (!entry->ownedNext) {
      entry->ownedNext = std::make_unique<Entry>();
      entry->next = entry->ownedNext.get();
    }
    entry = entry->ownedNext.get();
  }
  entry->copy = {};
  // The owner changes before the old queue is let go, since a new driver's queue could take its address.
  entry->owner = queue.get();
  entry->queue = queue;
  return entry->copy;
}

}  // namespace marsh
