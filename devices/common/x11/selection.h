#pragma once

#include <optional>
#include <string>

#include "common/x11/connection.h"

namespace marsh::x11 {

/// Fetches a selection in the format `target` from the program that owns it, in parts if it is large. Nothing if there
/// is no owner, or it lacks the format, stops answering or sends more than 256 MiB.
std::optional<std::string> readSelection(Connection& x, Atom selection, Atom target, Time time);

}  // namespace marsh::x11
