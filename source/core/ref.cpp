#include <marshlight/core/ref.h>

namespace marsh {

void RefCounted::release() const {
  if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
}

}  // namespace marsh
