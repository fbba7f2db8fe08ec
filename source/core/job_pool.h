#pragma once

#include <cstddef>
#include <memory>

namespace marsh {

/// A device's threads. They start with the first parallel job, and sleep when there is none.
class JobPool {
 public:
  static constexpr int kMaxThreads = 256;

  /// `threads` counts the calling thread too; 0 means one for each core that this process may use.
  explicit JobPool(int threads = 0);
  JobPool(const JobPool&) = delete;
  JobPool& operator=(const JobPool&) = delete;
  ~JobPool();

  [[nodiscard]] int getThreadCount() const { return threadCount_; }

  /// Calls `job(index, thread)` for each index below `count` and waits for all of them, without allocating. `thread` is
  /// below getThreadCount() and unique among the calls that run at once. If a job throws, the indices not yet started
  /// are skipped and the exception is thrown here. While the pool is busy, the caller does all the work itself.
  template <class Job>
  void forEach(std::size_t count, const Job& job) {
    run(count, &job,
        [](const void* closure, std::size_t index, int thread) { (*static_cast<const Job*>(closure))(index, thread); });
  }

 private:
  using Trampoline = void (*)(const void* closure, std::size_t index, int thread);
  class Workers;

  void run(std::size_t count, const void* closure, Trampoline call);

  int threadCount_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace marsh
