#include "core/job_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/fail.h"

#ifdef __linux__
#include <sched.h>
#endif

namespace marsh {
namespace {

int countUsableCores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return static_cast<int>(std::thread::hardware_concurrency());
}

/// Waits briefly without sleeping, since the phases of a frame follow each other faster than a thread wakes up.
template <class Condition>
bool spinUntil(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

class JobPool::Workers {
 public:
  ~Workers() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
      ++generation_;
    }
    jobPosted_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  /// False if another job has the threads.
  bool tryRun(int threadCount, std::size_t count, const void* closure, Trampoline call) {
    {
      const std::scoped_lock lock(mutex_);
      if (busy_) return false;
      while (std::ssize(threads_) + 1 < threadCount) {
        threads_.emplace_back([this, thread = static_cast<int>(threads_.size()) + 1] { serve(thread); });
      }
      busy_ = true;
      count_ = count;
      closure_ = closure;
      call_ = call;
      next_ = 0;
      ++generation_;
    }
    jobPosted_.notify_all();
    work(0);

    const auto finished = [this] { return helpers_ == 0; };
    spinUntil(finished);
    std::unique_lock lock(mutex_);
    helpersLeft_.wait(lock, finished);
    busy_ = false;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return true;
  }

 private:
  void serve(int thread) {
    unsigned seen = 0;
    for (;;) {
      const auto posted = [&] { return generation_ != seen; };
      spinUntil(posted);
      std::unique_lock lock(mutex_);
      jobPosted_.wait(lock, posted);
      seen = generation_;
      if (stopping_) return;
      if (next_ >= count_) continue;
      ++helpers_;
      lock.unlock();
      work(thread);
      lock.lock();
      if (--helpers_ == 0) helpersLeft_.notify_one();
    }
  }

  void work(int thread) {
    try {
      for (std::size_t index = next_++; index < count_; index = next_++) call_(closure_, index, thread);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      next_ = count_;
      if (!failure_) failure_ = std::current_exception();
    }
  }

  std::mutex mutex_;
  std::condition_variable jobPosted_;
  std::condition_variable helpersLeft_;
  std::vector<std::thread> threads_;
  bool busy_ = false;
  bool stopping_ = false;
  std::size_t count_ = 0;
  const void* closure_ = nullptr;
  Trampoline call_ = nullptr;
  std::exception_ptr failure_;
  std::atomic<unsigned> generation_ = 0;
  std::atomic<int> helpers_ = 0;
  std::atomic<std::size_t> next_ = 0;
};

JobPool::JobPool(int threads)
    : threadCount_(threads == 0 ? std::clamp(countUsableCores(), 1, kMaxThreads) : threads),
      workers_(std::make_unique<Workers>()) {
  if (threads < 0 || threads > kMaxThreads) fail("the thread count must be from 0 to {}, not {}", kMaxThreads, threads);
}

JobPool::~JobPool() = default;

void JobPool::run(std::size_t count, const void* closure, Trampoline call) {
  if (count > 1 && threadCount_ > 1 && workers_->tryRun(threadCount_, count, closure, call)) return;
  for (std::size_t index = 0; index < count; ++index) call(closure, index, 0);
}

}  // namespace marsh
