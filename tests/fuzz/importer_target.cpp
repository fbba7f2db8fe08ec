#include "fuzz/targets.h"

namespace marsh::fuzz {

void runImporterAnswer(std::string_view /*name*/, ByteSpan /*bytes*/, const ModelUse& /*use*/) {}

}  // namespace marsh::fuzz
