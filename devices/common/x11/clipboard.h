#pragma once

#include <memory>
#include <string>

#include "common/x11/connection.h"

namespace marsh::x11 {

/// The CLIPBOARD selection, as UTF-8 text.
class Clipboard {
 public:
  explicit Clipboard(Connection& connection);
  ~Clipboard();

  [[nodiscard]] std::string read();
  void write(const std::string& text);

 private:
  class Owner;

  Connection& x_;
  std::unique_ptr<Owner> owner_;
};

}  // namespace marsh::x11
