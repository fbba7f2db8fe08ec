#include "fuzz/targets.h"

namespace marsh::fuzz {

void runArchive(std::string_view /*name*/, ByteSpan /*bytes*/, const ModelUse& /*use*/) {}

}  // namespace marsh::fuzz
