#include "assets/model_formats.h"
#include "core/fail.h"

namespace marsh {

const BuiltInFormat kIrrMeshFormat = {"irrmesh", [](ByteSpan) { return false; },
                                      [](LoadContext&) -> ModelData { fail("this format is not read yet"); }};
const BuiltInFormat kIrrSceneFormat = {"irr", [](ByteSpan) { return false; },
                                       [](LoadContext&) -> ModelData { fail("this format is not read yet"); }};

}  // namespace marsh
