#include "assets/imported/zipped_collada.h"

#include <pugixml.hpp>

#include "assets/load_context.h"
#include "core/fail.h"
#include "core/text.h"
#include "io/byte_sources.h"
#include "io/path.h"
#include "io/uri.h"

namespace marsh::imported {
namespace {

std::vector<std::uint8_t> unpackMember(const Archive& archive, const ArchiveMember& member, Budget& budget) try {
  if (member.fault != nullptr) fail("{}", member.fault);
  checkFileSize(member.size);
  budget.spend(member.size);
  return archive.read(member);
} catch (const Error& error) {
  fail("its file \"{}\": {}", member.path, error.what());
}

}  // namespace

ZippedCollada::ZippedCollada(LoadContext& context)
    : context_(context), archive_(readZip(viewBytes(context.getBytes()))) {
  for (const ArchiveMember& member : archive_->members) {
    // macOS adds a file of attributes for each real one.
    if (member.kind != MemberKind::File || getFileName(member.path).starts_with("._")) continue;
    byPath_.try_emplace(toLowerCase(toMountPath(member.path).value_or(member.path)), &member);
    byName_.try_emplace(toLowerCase(getFileName(member.path)), &member);
  }
  const ArchiveMember& document = findDocument();
  folder_ = document.path.substr(0, document.path.size() - getFileName(document.path).size());
  document_ = unpackMember(*archive_, document, context.geometryBudget);
}

std::vector<std::uint8_t> ZippedCollada::readImage(std::string_view reference) const {
  const ArchiveMember* const member = find(folder_, reference);
  if (member == nullptr) return {};
  return unpackMember(*archive_, *member, context_.imageBudget);
}

const ArchiveMember* ZippedCollada::find(std::string_view folder, std::string_view reference) const {
  if (const std::optional<std::string> path = toMountPath(std::string(folder).append(reference))) {
    if (const auto found = byPath_.find(toLowerCase(*path)); found != byPath_.end()) return found->second;
  }
  const auto found = byName_.find(toLowerCase(getFileName(reference)));
  return found != byName_.end() ? found->second : nullptr;
}

const ArchiveMember& ZippedCollada::findDocument() const {
  if (const auto manifest = byPath_.find("manifest.xml"); manifest != byPath_.end()) {
    const std::vector<std::uint8_t> bytes = unpackMember(*archive_, *manifest->second, context_.geometryBudget);
    pugi::xml_document xml;
    xml.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    const auto isRoot = [](pugi::xml_node node) { return std::string_view(node.name()) == "dae_root"; };
    const std::string_view uri = xml.find_node(isRoot).child_value();
    if (const std::string path = decodeUriEscapes(uri.substr(0, uri.find('#'))); !path.empty()) {
      const ArchiveMember* const named = find("", path);
      if (named == nullptr) fail("its manifest names \"{}\", which it does not hold", path);
      return *named;
    }
  }
  for (const auto& [path, member] : byPath_) {
    if (getFileExtension(path) == "dae") return *member;
  }
  fail("it holds no .dae file");
}

}  // namespace marsh::imported
