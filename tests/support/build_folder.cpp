#include "build_folder.h"

namespace marsh::test {

std::string inBuildFolder(const std::string& path) {
  return MARSHLIGHT_BUILD_FOLDER "/" + path;
}

}  // namespace marsh::test
