#include "core/byte_reader.h"

#include "core/fail.h"

namespace marsh {

void ByteReader::failAsShort() const {
  fail("it is cut short or damaged: there are too few bytes for {}", what_);
}

}  // namespace marsh
