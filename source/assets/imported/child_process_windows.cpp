#include <windows.h>

#include <algorithm>
#include <array>
#include <future>
#include <memory>

#include "assets/imported/child_process.h"
#include "core/fail.h"
#include "core/scope_exit.h"
#include "io/path.h"

namespace marsh::imported {
namespace {

constexpr DWORD kPipeSize = 256 << 10;
constexpr DWORD kLongestPath = 32768;
constexpr std::uint64_t kTicksPerSecond = 10'000'000;
/// Exit codes from here up are those of exceptions.
constexpr DWORD kFirstExceptionCode = 0x80000000;
/// What `abort` exits with.
constexpr DWORD kAbortCode = 3;

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

void checkStart(bool succeeded, const std::string& program) {
  if (!succeeded) fail("{} could not be started: Windows error {}", program, GetLastError());
}

struct Pipe {
  explicit Pipe(const std::string& program) {
    HANDLE from = nullptr;
    HANDLE to = nullptr;
    checkStart(CreatePipe(&from, &to, nullptr, kPipeSize), program);
    reader.reset(from);
    writer.reset(to);
  }

  Handle reader;
  Handle writer;
};

/// Closing the job ends the child, also if this process dies.
Handle makeJob(const std::string& program, const ChildLimits& limits) {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION bounds{};
  bounds.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  bounds.ProcessMemoryLimit = limits.memory;
  checkStart(job && SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &bounds, sizeof bounds),
             program);
  return job;
}

/// The child inherits these two handles alone, whatever other threads are starting.
Handle startProcess(const std::string& program, const std::string& argument, Handle input, Handle output) {
  std::array handles = {input.get(), output.get()};
  for (HANDLE handle : handles) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::uint8_t> storage(size);
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = input.get();
  startup.StartupInfo.hStdOutput = output.get();
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  checkStart(InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size), program);
  const ScopeExit cleanUp([&] { DeleteProcThreadAttributeList(startup.lpAttributeList); });
  checkStart(UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                       static_cast<void*>(handles.data()), sizeof handles, nullptr, nullptr),
             program);

  const std::filesystem::path path = std::filesystem::absolute(toDiskPath(program)).make_preferred();
  std::wstring command = L"\"" + path.wstring() + L"\" " + toDiskPath(argument).wstring();
  PROCESS_INFORMATION started{};
  // In its own folder, it cannot take a library from the working directory.
  checkStart(CreateProcessW(path.c_str(), command.data(), nullptr, nullptr, TRUE,
                            EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS, nullptr, path.parent_path().c_str(),
                            &startup.StartupInfo, &started),
             program);
  CloseHandle(started.hThread);
  return Handle(started.hProcess);
}

/// Blocks until the child is gone. Returns false once it has printed too much.
bool pump(Handle toChild, HANDLE fromChild, ByteSpan input, std::uint64_t limit, std::vector<std::uint8_t>& output) {
  DWORD count = 0;
  while (!input.empty() &&
         WriteFile(toChild.get(), input.data(), std::min<std::size_t>(input.size(), kPipeSize), &count, nullptr)) {
    input = input.subspan(count);
  }
  toChild.reset();
  std::vector<std::uint8_t> buffer(kPipeSize);
  while (ReadFile(fromChild, buffer.data(), kPipeSize, &count, nullptr)) {
    if (output.size() + count > limit) return false;
    output.insert(output.end(), buffer.begin(), buffer.begin() + count);
  }
  return true;
}

std::int64_t getCpuSeconds(HANDLE process) {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(process, &unused, &unused, &kernel, &user);
  const std::uint64_t ticks = std::bit_cast<std::uint64_t>(kernel) + std::bit_cast<std::uint64_t>(user);
  return static_cast<std::int64_t>(ticks / kTicksPerSecond);
}

}  // namespace

const std::string_view kProgramSuffix = ".exe";

ChildResult runChild(const std::string& program, const std::string& argument, ByteSpan input, const ChildLimits& limits,
                     const std::function<void()>& onWait) {
  onWait();
  const Handle job = makeJob(program, limits);
  Pipe toChild(program);
  Pipe fromChild(program);
  const Handle process = startProcess(program, argument, std::move(toChild.reader), std::move(fromChild.writer));
  std::vector<std::uint8_t> output;
  std::future<bool> pumping;
  // This ends the pumping too, before the future waits for it.
  const ScopeExit endChild([&] {
    TerminateProcess(process.get(), 1);
    WaitForSingleObject(process.get(), INFINITE);
  });
  // It has not seen a byte of its input yet. Only one that has already ended cannot join.
  checkStart(AssignProcessToJobObject(job.get(), process.get()) || WaitForSingleObject(process.get(), 1000) == 0,
             program);
  pumping = std::async(std::launch::async, pump, std::move(toChild.writer), fromChild.reader.get(), input,
                       limits.output, std::ref(output));

  std::int64_t waits = 0;
  const auto isOutOfTime = [&] {
    onWait();
    return ++waits >= getMostWaits(limits) || getCpuSeconds(process.get()) >= limits.seconds;
  };
  while (pumping.wait_for(std::chrono::milliseconds(kWaitMilliseconds)) != std::future_status::ready) {
    if (isOutOfTime()) return {Ending::OutOfTime};
  }
  if (!pumping.get()) return {Ending::TooMuchOutput};
  while (WaitForSingleObject(process.get(), kWaitMilliseconds) == WAIT_TIMEOUT) {
    if (isOutOfTime()) return {Ending::OutOfTime};
  }
  DWORD code = 0;
  GetExitCodeProcess(process.get(), &code);
  return {code >= kFirstExceptionCode || code == kAbortCode ? Ending::Crashed : Ending::Exited, code,
          std::move(output)};
}

std::filesystem::path getRunningProgram() {
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

}  // namespace marsh::imported
