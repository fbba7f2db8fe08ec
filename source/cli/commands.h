#pragma once

#include "arguments.h"

namespace marsh::cli {

// Each throws `Error` on a failure.
void render(const Arguments& arguments);
void view(const Arguments& arguments);
void info(const Arguments& arguments);
void bench(const Arguments& arguments);
void convert(const Arguments& arguments);
void drivers(const Arguments& arguments);
void printText(const Arguments& arguments);

}  // namespace marsh::cli
