#pragma once

#include <marshlight/assets/model_data.h>

#include <functional>
#include <ostream>

#include "core/bytes.h"

namespace marsh::fuzz {

/// What is done with a model that loads. The fuzzer has less of the engine than the tests do.
using ModelUse = std::function<void(ModelData)>;

struct Target {
  /// Also its folder in corpus/.
  std::string_view name;
  /// Hands `bytes` to a parser, and uses the result. It may throw `Error`, and nothing else.
  void (*run)(std::string_view name, ByteSpan bytes, const ModelUse& use);

  friend std::ostream& operator<<(std::ostream& stream, const Target& target) { return stream << target.name; }
};

std::span<const Target> getTargets();

/// Mounts the bytes as fuzz.NAME, and reads every file in it.
void runArchive(std::string_view name, ByteSpan bytes, const ModelUse& use);
/// Reads the bytes as the importer program's answer.
void runImporterAnswer(std::string_view name, ByteSpan bytes, const ModelUse& use);

}  // namespace marsh::fuzz
