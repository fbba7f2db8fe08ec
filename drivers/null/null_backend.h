#pragma once

#include <memory>

#include "video/backend.h"

namespace marsh {

/// Checks that every call keeps the contract of backend.h, and draws nothing. Targets read back as their clear colour.
std::unique_ptr<Backend> createNullBackend();

}  // namespace marsh
