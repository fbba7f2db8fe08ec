#include <marshlight/core/error.h>

#include <cstdio>
#include <new>

#include "arguments.h"
#include "terminal.h"

int main(int argc, char** argv) {
  using namespace marsh::cli;
  try {
    const Arguments arguments = parseArguments({argv + 1, argv + argc});
    arguments.command(arguments);
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw marsh::Error("cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    complain(error.what());
    std::fputs("See marshlight --help.\n", stderr);
    return 2;
  } catch (const std::bad_alloc&) {
    complain("there is not enough memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return 1;
}
