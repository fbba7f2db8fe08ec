#pragma once

#include <string>

namespace marsh::test {

/// `path` within this preset's build folder. As a macro, that folder would keep presets from sharing compiled tests.
std::string inBuildFolder(const std::string& path);

}  // namespace marsh::test
