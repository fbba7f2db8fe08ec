#include "assets/model_formats.h"
#include "core/fail.h"

namespace marsh {

const BuiltInFormat kObjFormat = {"obj", [](ByteSpan) { return false; },
                                  [](LoadContext&) -> ModelData { fail("this format is not read yet"); }};

}  // namespace marsh
