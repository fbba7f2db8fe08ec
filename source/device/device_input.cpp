// DeviceStub's input: posting events, text input, the pointer and the clipboard.
#include <utility>

#include "core/fail.h"
#include "device/clean_text.h"
#include "device/device_state.h"

namespace marsh {

bool DeviceStub::postEvent(const Event& event) {
  State& state = *state_;
  if (!state.running) return false;
  switch (event.type) {
    case EventType::Resized:
      notifyResized(event.size);
      return false;
    case EventType::WindowStateChanged:
      notifyWindowState(event.state);
      return false;
    case EventType::ScaleChanged:
      notifyScale(event.scale);
      return false;
    default:
      break;
  }

  // A receiver may drop the last reference.
  const Ref<Device> self(this);
  while (const auto release = state.input.getReleaseBefore(event)) postEvent(*release);
  Event tracked = event;
  if (tracked.type == EventType::MouseDown && tracked.time == 0.0) tracked.time = state.timer.getRealTime();
  if (!state.input.track(tracked, getScale())) return false;
  if (tracked.type == EventType::FocusLost) {
    updateRelativeMouse();
    // The user's other programs must not be left in this one's display mode.
    if (state.appliedMode) minimizeWindow();
  }
  // Wayland reports neither minimising nor the return from it.
  if (tracked.type == EventType::FocusGained && state.expectedState == WindowState::Minimized) {
    state.expectedState = state.reported.state;
  }
  if (state.deliver(tracked)) return true;
  if (tracked.type == EventType::CloseRequested) closeDevice();
  return false;
}

const InputState& DeviceStub::getInput() const {
  return state_->input.getState();
}

void DeviceStub::startTextInput() {
  if (!std::exchange(state_->input.takesText, true)) updateTextInput();
}

void DeviceStub::stopTextInput() {
  if (!std::exchange(state_->input.takesText, false)) return;
  updateTextInput();
  postEvent({.type = EventType::TextComposition});
}

bool DeviceStub::isTextInputActive() const {
  return state_->input.takesText;
}

void DeviceStub::setTextInputRect(Rect caret) {
  if (std::exchange(state_->caret, caret) != caret && isTextInputActive()) updateTextInput();
}

void DeviceStub::updateTextInput() {
  if (state_->ownsWindow()) applyTextInput(isTextInputActive(), state_->caret);
}

void DeviceStub::setRelativeMouseMode(bool relative) {
  state_->wantsRelativeMouse = relative;
  updateRelativeMouse();
}

bool DeviceStub::isRelativeMouseMode() const {
  return state_->wantsRelativeMouse;
}

void DeviceStub::updateRelativeMouse() {
  State& state = *state_;
  const bool wanted = state.wantsRelativeMouse && !state.closed && state.ownsWindow() && getInput().hasFocus();
  if (wanted == state.input.isPointerHeld()) return;
  if (!applyRelativeMouse(wanted) && wanted) return;
  state.input.setPointerHeld(wanted);
  updateCursor();
}

void DeviceStub::setCursorShape(CursorShape shape) {
  if (shape > CursorShape::NotAllowed) fail("setCursorShape: {} is not a CursorShape", static_cast<int>(shape));
  CursorLook& cursor = state_->cursor;
  if (cursor.shape == shape && cursor.image.getSize().isEmpty()) return;
  cursor = {.visible = cursor.visible, .shape = shape};
  updateCursor();
}

void DeviceStub::setCursorImage(const Image& image, glm::ivec2 hotspot) {
  const Size size = image.getSize();
  if (size.isEmpty() || size.width > kMaxCursorSide || size.height > kMaxCursorSide) {
    fail("setCursorImage: the image is {}x{}, but each side must be from 1 to {}", size.width, size.height,
         kMaxCursorSide);
  }
  if (hotspot.x < 0 || hotspot.y < 0 || hotspot.x >= size.width || hotspot.y >= size.height) {
    fail("setCursorImage: the hotspot ({}, {}) is outside the {}x{} image", hotspot.x, hotspot.y, size.width,
         size.height);
  }
  CursorLook& cursor = state_->cursor;
  if (cursor.hotspot == hotspot && cursor.image == image) return;
  cursor.image = image;
  cursor.hotspot = hotspot;
  updateCursor();
}

void DeviceStub::setCursorVisible(bool visible) {
  if (std::exchange(state_->cursor.visible, visible) != visible) updateCursor();
}

bool DeviceStub::isCursorVisible() const {
  return state_->cursor.visible;
}

void DeviceStub::updateCursor() {
  if (!state_->ownsWindow()) return;
  const CursorLook hidden{.visible = false};
  applyCursor(state_->input.isPointerHeld() ? hidden : state_->cursor);
}

std::string DeviceStub::getClipboardText() {
  std::string text = toValidUtf8(readClipboard());
  std::size_t kept = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '\r' || text[index + 1] != '\n') text[kept++] = text[index];
  }
  text.resize(kept);
  return text;
}

void DeviceStub::setClipboardText(std::string_view text) {
  writeClipboard(toValidUtf8(text));
}

std::string DeviceStub::readClipboard() {
  return state_->clipboard;
}

void DeviceStub::writeClipboard(const std::string& text) {
  state_->clipboard = text;
}

}  // namespace marsh
