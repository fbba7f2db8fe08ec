#include "sdl/drops.h"

#include <utility>

#include "sdl/x11_companion.h"

namespace marsh::sdl {

void Drops::handle(const SDL_Event& event) {
  if (event.type == SDL_DROPFILE) paths_.emplace_back(event.drop.file);
  if (event.type != SDL_DROPCOMPLETE) return;
  glm::ivec2 pointer{0};
  window_.getSession().SDL_GetMouseState(&pointer.x, &pointer.y);
  const glm::vec2 position = window_.getX11() ? window_.getX11()->getDropPosition() : window_.toPixels(pointer);
  events_.push({.type = EventType::FilesDropped, .position = position, .paths = std::exchange(paths_, {})});
}

}  // namespace marsh::sdl
