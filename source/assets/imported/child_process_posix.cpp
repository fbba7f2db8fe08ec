#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "assets/imported/child_process.h"
#include "core/fail.h"
#include "core/scope_exit.h"

namespace marsh::imported {
namespace {

constexpr std::size_t kReadSize = 256 << 10;

[[noreturn]] void failToStart(const std::string& program, int cause) {
  fail("{} could not be started: {}", program, std::generic_category().message(cause));
}

/// The child has `channel` as its input and output, and nothing else of this process's files or signal settings.
pid_t spawn(std::string program, std::string argument, int channel) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const ScopeExit cleanUp([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });
  posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const std::array<char*, 3> arguments = {program.data(), argument.data(), nullptr};
  pid_t id = 0;
  const int cause = posix_spawn(&id, program.c_str(), &actions, &attributes, arguments.data(), environ);
  if (cause != 0) failToStart(program, cause);
  return id;
}

class Child {
 public:
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  /// A lower limit that it has inherited stays.
  void limit(decltype(RLIMIT_CPU) resource, rlim_t soft, rlim_t hard) const {
    rlimit bounds{};
    if (prlimit(id_, resource, nullptr, &bounds) == 0) {
      bounds = {std::min(bounds.rlim_cur, soft), std::min(bounds.rlim_max, hard)};
      if (prlimit(id_, resource, &bounds, nullptr) == 0) return;
    }
    if (errno != ESRCH) fail("the importer's limits could not be set: {}", std::generic_category().message(errno));
  }

  /// If this process ignores SIGCHLD, or collects every child, the status stays 0.
  bool hasEnded() {
    hasEnded_ = hasEnded_ || waitpid(id_, &status_, WNOHANG) != 0;
    return hasEnded_;
  }

  /// Returns its status. One that is already on its way out keeps its own.
  int end() {
    if (hasEnded()) return status_;
    kill(id_, SIGKILL);
    while (waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
    }
    hasEnded_ = true;
    return status_;
  }

 private:
  pid_t id_;
  int status_ = 0;
  bool hasEnded_ = false;
};

bool shouldRetry() {
  return errno == EAGAIN || errno == EINTR;
}

/// Returns what is left to send.
ByteSpan sendSome(int channel, ByteSpan input) {
  const ssize_t sent = send(channel, input.data(), input.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0) return shouldRetry() ? input : ByteSpan();
  return input.subspan(sent);
}

/// Returns `Exited` once the child has no more to say.
Ending exchange(Child& child, int channel, ByteSpan input, const ChildLimits& limits,
                const std::function<void()>& onWait, std::vector<std::uint8_t>& output) {
  std::vector<std::uint8_t> buffer(kReadSize);
  bool isSending = true;
  for (std::int64_t waits = 0; waits < getMostWaits(limits);) {
    if (isSending) input = sendSome(channel, input);
    if (isSending && input.empty()) {
      shutdown(channel, SHUT_WR);
      isSending = false;
    }
    // A copy of this process, forked by another thread, may hold the channel open after the child is gone.
    const bool hadEnded = child.hasEnded();
    const ssize_t received = recv(channel, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (received > 0) {
      if (output.size() + received > limits.output) return Ending::TooMuchOutput;
      output.insert(output.end(), buffer.begin(), buffer.begin() + received);
      continue;
    }
    if (received == 0 || !shouldRetry() || hadEnded) return Ending::Exited;
    pollfd wanted{channel, static_cast<short>(isSending ? POLLIN | POLLOUT : POLLIN), 0};
    const int ready = poll(&wanted, 1, kWaitMilliseconds);
    if (ready == 0) ++waits;
    if (ready <= 0) onWait();
  }
  return Ending::OutOfTime;
}

}  // namespace

const std::string_view kProgramSuffix;

ChildResult runChild(const std::string& program, const std::string& argument, ByteSpan input, const ChildLimits& limits,
                     const std::function<void()>& onWait) {
  onWait();
  // Unlike a pipe, a socket can be written to with no risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) failToStart(program, errno);
  const ScopeExit closeOurs([&] { close(ends[0]); });
  Child child([&] {
    const ScopeExit closeTheirs([&] { close(ends[1]); });
    return spawn(program, argument, ends[1]);
  }());
  // It has not seen a byte of its input yet.
  child.limit(RLIMIT_AS, limits.memory, limits.memory);
  child.limit(RLIMIT_CPU, limits.seconds, limits.seconds + 1);
  child.limit(RLIMIT_CORE, 0, 0);

  ChildResult result;
  result.ending = exchange(child, ends[0], input, limits, onWait, result.output);
  const int status = child.end();
  if (result.ending != Ending::Exited) return result;
  result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status)) result.ending = result.code == SIGXCPU ? Ending::OutOfTime : Ending::Crashed;
  return result;
}

std::filesystem::path getRunningProgram() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

}  // namespace marsh::imported
