#include "assets/model_formats.h"
#include "core/fail.h"

namespace marsh {

const BuiltInFormat kImportedFormat = {"3ds b3d dae fbx ms3d x", [](ByteSpan) { return false; },
                                       [](LoadContext&) -> ModelData { fail("this format is not read yet"); }};

}  // namespace marsh
