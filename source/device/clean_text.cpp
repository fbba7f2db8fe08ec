#include "device/clean_text.h"

#include <utf8/checked.h>

#include <iterator>

namespace marsh {

std::string toValidUtf8(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  return valid;
}

std::string toPrintable(std::string_view text) {
  std::string printable = toValidUtf8(text);
  std::erase_if(printable, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; });
  return printable;
}

}  // namespace marsh
