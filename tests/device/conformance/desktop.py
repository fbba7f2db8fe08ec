"""Runs a program on a private X desktop, and acts there as its user.

    desktop.py [--dpi N] PROGRAM [ARGUMENT...]

It starts Xvfb and openbox, runs PROGRAM with DISPLAY set, and exits with its code. PROGRAM may be Wine, so all that it
needs is files. MARSHLIGHT_DESKTOP names a folder. The program renames a file to `request` there, with words that each
end in a zero byte: a method of `User` and its arguments. The answer appears as `reply`, which the program removes:
`+` and the result, or `-` and the fault. remote_desktop.h is the program's side.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from user import User, wait_for


@contextlib.contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def answer(user: User, request: bytes) -> bytes:
    name, *arguments = (os.fsdecode(word) for word in request.split(b"\0")[:-1])
    try:
        result = getattr(user, name)(*arguments)
    except Exception:  # The test that asked fails with it, and the others go on.
        return b"-" + traceback.format_exc().encode()
    if isinstance(result, tuple):
        result = " ".join(map(str, result))
    return b"+" + (result if isinstance(result, bytes) else (result or "").encode())


def serve(user: User, folder: Path, program: subprocess.Popen[bytes]) -> int:
    request, draft = folder / "request", folder / "draft"
    while program.poll() is None:
        if not request.exists():
            time.sleep(0.002)
            continue
        words = request.read_bytes()
        request.unlink()
        draft.write_bytes(answer(user, words))
        draft.rename(folder / "reply")
    return program.returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dpi", default="96")
    parser.add_argument("program", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="marshlight-desktop-"))
        server = stack.enter_context(running(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1024x768x24"]
            + ["-dpi", options.dpi],
            stdout=subprocess.PIPE))
        assert server.stdout
        number = server.stdout.readline().decode().strip()
        if not number:
            sys.exit("Xvfb did not start")
        for name in ("WAYLAND_DISPLAY", "XMODIFIERS"):
            os.environ.pop(name, None)
        os.environ.update(DISPLAY=f":{number}", MARSHLIGHT_DESKTOP=folder)
        user = User()
        user.run("xrdb", "-nocpp", "-merge", given=f"Xft.dpi: {options.dpi}\n".encode())
        user.run("xrandr", "--newmode", "640x480", "25.2", "640", "656", "752", "800", "480", "490", "492", "525")
        user.run("xrandr", "--addmode", "screen", "640x480")
        # With no animation, a window is where the window manager says that it is.
        settings = Path(folder, "rc.xml")
        settings.write_text('<openbox_config xmlns="http://openbox.org/3.4/rc">'
                            "<theme><animateIconify>no</animateIconify></theme></openbox_config>")
        stack.enter_context(running(["openbox", "--sm-disable", "--config-file", str(settings)],
                                    env=os.environ | {"XDG_CONFIG_HOME": folder, "XDG_CACHE_HOME": folder}))
        wait_for("openbox", lambda: user.read(user.root, "_NET_WORKAREA"))
        return serve(user, Path(folder), stack.enter_context(running(options.program)))


if __name__ == "__main__":
    sys.exit(main())
