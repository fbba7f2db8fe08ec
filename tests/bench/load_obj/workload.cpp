#include "bench/workloads.h"

namespace marsh::bench {

Contenders prepareObjLoading(const Settings& /*settings*/) {
  throw Skipped("not written yet");
}

}  // namespace marsh::bench
