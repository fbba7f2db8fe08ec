#include <utility>

#include "common/windows_api.h"
#include "desktop.h"

namespace marsh::test {
namespace {

using Handle = win32::Owned<HANDLE, &CloseHandle>;

/// By the rules of CommandLineToArgvW.
std::string quote(const std::string& word) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + "\" ";
}

Handle createOutput(const std::string& path) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  // Wine's desktop inherits the file from a program that happens to start it, and outlives that.
  constexpr DWORD kShared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return Handle(
      CreateFileW(win32::toWide(path).c_str(), GENERIC_WRITE, kShared, &inherited, CREATE_ALWAYS, 0, nullptr));
}

/// Windows keeps handles within 32 bits.
int start(const Command& command, STARTUPINFOW streams, const wchar_t* folder) {
  std::wstring line;
  for (const std::string& word : command) line += win32::toWide(quote(word));
  streams.cb = sizeof streams;
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, folder, &streams, &child)) {
    win32::failWithLastError("start " + command[0]);
  }
  CloseHandle(child.hThread);
  return HandleToLong(child.hProcess);
}

int waitFor(int id) {
  const Handle process(LongToHandle(id));
  DWORD code = 0;
  WaitForSingleObject(process.get(), INFINITE);
  GetExitCodeProcess(process.get(), &code);
  return static_cast<int>(code);
}

}  // namespace

Process::Process(const Command& command) : id_(start(command, {}, nullptr)) {}

Process::~Process() {
  if (id_ == 0) return;
  TerminateProcess(LongToHandle(id_), 1);
  wait();
}

int Process::wait() {
  return waitFor(std::exchange(id_, 0));
}

int runInFolder(const Command& command, const std::string& folder) {
  const Handle out = createOutput(folder + "out.txt");
  const Handle err = createOutput(folder + "err.txt");
  STARTUPINFOW streams{};
  streams.dwFlags = STARTF_USESTDHANDLES;
  streams.hStdOutput = out.get();
  streams.hStdError = err.get();
  return waitFor(start(command, streams, win32::toWide(folder).c_str()));
}

}  // namespace marsh::test
