"""What a test may ask of the desktop. See desktop.py."""

import os
import struct
import subprocess
import time
from collections.abc import Callable
from typing import Any

from Xlib import X, Xatom, display, error
from Xlib.ext import xtest
from Xlib.protocol import event
from Xlib.xobject.drawable import Window

PATIENCE_SECONDS = 20


def wait_for(what: str, find: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{what} did not come")
        time.sleep(0.003)
    return found


class User:
    def __init__(self) -> None:
        self.display = display.Display()
        self.display.xfixes_query_version()
        self.root = self.display.screen().root
        self.atom = self.display.get_atom
        self.window = self.root
        self.other: Window | None = None
        self.layout = "us"

    def run(self, *command: str, given: bytes | None = None) -> None:
        """Runs a program to its end, with WINDOW standing for the watched window."""
        words = [str(self.window.id) if word == "WINDOW" else word for word in command]
        subprocess.run(words, input=given, check=True, timeout=PATIENCE_SECONDS)

    def read(self, window: Window, name: str) -> Any:
        found = window.get_full_property(self.atom(name), X.AnyPropertyType)
        return found.value if found else []

    def send(self, to: Window, subject: Window, name: str, *words: int) -> None:
        data = (32, [*words, 0, 0, 0, 0, 0][:5])
        mask = X.SubstructureRedirectMask if to == self.root else 0
        to.send_event(event.ClientMessage(window=subject, client_type=self.atom(name), data=data), event_mask=mask)
        self.display.sync()

    def find(self, caption: str) -> Window | None:
        # Requests that reach openbox while it starts lie in its queue until one more event comes.
        self.root.set_wm_name("wake up")
        for number in self.read(self.root, "_NET_CLIENT_LIST"):
            window = self.display.create_resource_object("window", number)
            try:
                is_named = self.read(window, "_NET_WM_NAME") == caption.encode()
                if is_named and window.get_attributes().map_state == X.IsViewable:
                    return window
            except error.BadWindow:
                continue
        return None

    def watch(self, caption: str) -> None:
        """Waits for the window with this caption, which the other requests then mean."""
        self.window = wait_for(f"a window called {caption}", lambda: self.find(caption))

    def reset(self) -> None:
        """Undoes what a test may have left behind."""
        keys = self.display.query_keymap()
        for code in range(256):
            if keys[code // 8] >> code % 8 & 1:
                xtest.fake_input(self.display, X.KeyRelease, code)
        for button in (1, 2, 3):
            xtest.fake_input(self.display, X.ButtonRelease, button)
        xtest.fake_input(self.display, X.MotionNotify, x=1, y=1)
        if self.other:
            self.other.destroy()
        self.other = None
        self.display.sync()
        self.set_layout("us")
        # The next window gets the last one's number, and would get what the window manager still means for that one.
        wait_for("the end of the last window", lambda: not self.read(self.root, "_NET_CLIENT_LIST"))

    def set_layout(self, layout: str) -> None:
        if layout != self.layout:
            self.run("setxkbmap", layout)
        self.layout = layout

    def point(self, x: str, y: str) -> None:
        """Moves the pointer to a pixel of the window, or outside it."""
        place = self.root.translate_coords(self.window, int(x), int(y))
        xtest.fake_input(self.display, X.MotionNotify, x=place.x, y=place.y)
        self.display.sync()

    def get_pointer(self) -> tuple[int, int]:
        pointer = self.window.query_pointer()
        return pointer.win_x, pointer.win_y

    def get_screen_size(self) -> tuple[int, int]:
        geometry = self.root.get_geometry()
        return geometry.width, geometry.height

    def activate(self) -> None:
        self.send(self.root, self.window, "_NET_ACTIVE_WINDOW", 2)

    def close(self) -> None:
        self.send(self.root, self.window, "_NET_CLOSE_WINDOW", 0, 2)

    def set_maximized(self, on: str) -> None:
        flags = (self.atom(f"_NET_WM_STATE_MAXIMIZED_{way}") for way in ("HORZ", "VERT"))
        self.send(self.root, self.window, "_NET_WM_STATE", int(on), *flags, 2)

    def get_state(self) -> str:
        flags = self.read(self.window, "_NET_WM_STATE")
        names = {"HIDDEN": "minimized", "FULLSCREEN": "fullscreen", "MAXIMIZED_VERT": "maximized"}
        return next((name for flag, name in names.items() if self.atom(f"_NET_WM_STATE_{flag}") in flags), "normal")

    def take_focus(self) -> None:
        """Opens another program's window, in a corner, and turns to it."""
        if not self.other:
            self.other = self.root.create_window(0, 0, 8, 8, 0, X.CopyFromParent)
            self.other.set_wm_normal_hints(flags=1)
            self.other.map()
            wait_for("the other window", lambda: self.other.get_attributes().map_state == X.IsViewable)
        self.send(self.root, self.other, "_NET_ACTIVE_WINDOW", 2)

    def capture(self) -> bytes:
        """The window's width and height, and its pixels as B, G, R and a spare byte. Empty while it is hidden."""
        size = self.window.get_geometry()
        try:
            shot = self.window.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF)
        except error.BadMatch:
            return struct.pack("<2i", 0, 0)
        return struct.pack("<2i", size.width, size.height) + shot.data

    def capture_cursor(self) -> bytes:
        """The hotspot, and then the picture as `capture` gives one, with alpha in the spare byte."""
        cursor = self.display.xfixes_get_cursor_image(self.root)
        pixels = cursor.cursor_image
        return struct.pack(f"<4i{len(pixels)}I", cursor.xhot, cursor.yhot, cursor.width, cursor.height, *pixels)

    def copy(self, text: str) -> None:
        """Makes another program, which ends with the server, the clipboard's owner."""
        before = self.display.get_selection_owner(self.atom("CLIPBOARD"))
        subprocess.run(["xclip", "-selection", "clipboard"], input=os.fsencode(text), check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for("xclip", lambda: self.display.get_selection_owner(self.atom("CLIPBOARD")) != before)

    def paste(self) -> bytes:
        return subprocess.run(["xclip", "-selection", "clipboard", "-out"], capture_output=True, check=False,
                              timeout=PATIENCE_SECONDS).stdout

    def drop(self, x: str, y: str, uris: str) -> None:
        """Drags a text/uri-list to a pixel of the window, by XDND."""
        source = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        kind, action = self.atom("text/uri-list"), self.atom("XdndActionCopy")
        source.set_selection_owner(self.atom("XdndSelection"), X.CurrentTime)

        def take(name: str) -> Any:
            while self.display.pending_events():
                got = self.display.next_event()
                if got.type == X.ClientMessage and got.client_type == self.atom(name):
                    return got.data[1]
                if got.type == X.SelectionRequest:
                    got.requestor.change_property(got.property, kind, 8, os.fsencode(uris))
                    got.requestor.send_event(event.SelectionNotify(
                        time=got.time, requestor=got.requestor, selection=got.selection, target=got.target,
                        property=got.property))
                    self.display.sync()
            return None

        if not self.read(self.window, "XdndAware"):
            raise RuntimeError("the window is not XdndAware")
        self.point(x, y)
        place = self.root.query_pointer()
        # The bit says that the types are in a property, as they are for a file manager.
        source.change_property(self.atom("XdndTypeList"), Xatom.ATOM, 32, [kind])
        self.send(self.window, self.window, "XdndEnter", source.id, 5 << 24 | 1, kind)
        self.send(self.window, self.window, "XdndPosition", source.id, 0, place.root_x << 16 | place.root_y, 0, action)
        if not wait_for("XdndStatus", lambda: take("XdndStatus"))[1] & 1:
            raise RuntimeError("the window refuses the drop")
        self.send(self.window, self.window, "XdndDrop", source.id)
        wait_for("XdndFinished", lambda: take("XdndFinished"))
        source.destroy()
