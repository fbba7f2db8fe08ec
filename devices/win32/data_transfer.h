#pragma once

#include "common/event_queue.h"
#include "win32/message_window.h"

// What other programs hand over: the clipboard's text, and dropped files.
namespace marsh::win32 {

/// Both throw Error if another program keeps the clipboard open.
std::string readClipboard(HWND window);
void writeClipboard(HWND window, std::string_view text);

void acceptDrops(HWND window);
Answer handleDrop(const Message& message, EventQueue& events);

}  // namespace marsh::win32
