#include "assets/model_formats.h"
#include "core/fail.h"

namespace marsh {

const BuiltInFormat kMd2Format = {"md2", [](ByteSpan) { return false; },
                                  [](LoadContext&) -> ModelData { fail("this format is not read yet"); }};
const BuiltInFormat kMd3Format = {"md3", [](ByteSpan) { return false; },
                                  [](LoadContext&) -> ModelData { fail("this format is not read yet"); }};

}  // namespace marsh
