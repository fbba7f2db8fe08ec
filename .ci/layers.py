"""Checks that includes run only downwards, and that drivers include no header of an operating system."""

import re
from pathlib import Path

# From the top down. A module may include itself and the rows below it, but not its neighbours in a row.
ROWS = [
    ["cli"],
    ["factory"],
    ["x11", "win32", "sdl", "headless"],
    ["common"],
    ["device"],
    ["scene"],
    ["opengl", "vulkan", "software", "null"],
    ["video"],
    ["assets", "shader"],
    ["io", "shaders"],
    ["core"],
]
DEPTH = {module: depth for depth, row in enumerate(ROWS) for module in row}
CONCRETE = ("x11", "win32", "sdl", "headless", "opengl", "vulkan", "software", "null")
LAYERED_FOLDERS = ("include/marshlight", "source", "devices", "drivers", "media")
UMBRELLA = "marshlight/marshlight.h"

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
# A generator's raw strings hold the includes of the code that it writes.
RAW_STRING = re.compile(r'\bR"(\w*)\(.*?\)\1"', re.DOTALL)
KHRONOS_HEADER = re.compile(r"vulkan/vulkan(_core|_xlib|_win32)?\.h")
OS_HEADER = re.compile(
    r"(X11|xcb|EGL|SDL2?|sys|linux|mach)/.*|GL/(glx|wgl).*|wayland-.*"
    r"|(windows|unistd|dlfcn|pthread|fcntl|poll|sched|signal|dirent|SDL)\.h"
)


def find_module(file: Path) -> str | None:
    """The folder that decides a file's layer, or None for a file outside the layers, such as a test."""
    for folder in LAYERED_FOLDERS:
        if file.parent.is_relative_to(folder) and file.parent != Path(folder):
            return file.relative_to(folder).parts[0]
    return None


def find_fault(file: Path, module: str, header: str) -> str | None:
    if file.parts[0] == "drivers" and OS_HEADER.fullmatch(header):
        return "a driver may not include a header of an operating system"
    if header.startswith("../"):
        return "name a header from its module, not by a relative path"
    target = "factory" if header == UMBRELLA else header.removeprefix("marshlight/").split("/")[0]
    if target not in DEPTH or KHRONOS_HEADER.fullmatch(header):
        return None
    if file.parts[0] == "include" and not header.startswith("marshlight/"):
        return "a public header may not include a private one"
    if target != module and DEPTH[target] <= DEPTH[module]:
        return f"{target} is not below {module}"
    if module != "factory" and target != module and target in CONCRETE:
        return "only the factory may name a concrete device or driver"
    return None


def check(root: Path, files: list[Path]) -> bool:
    faults: list[str] = []
    for file in files:
        module = find_module(file)
        if module is None:
            continue
        if module not in DEPTH:
            faults.append(f"{file}: {module} has no row in .ci/layers.py")
            continue
        code = RAW_STRING.sub(lambda string: "\n" * string[0].count("\n"), (root / file).read_text(encoding="utf-8"))
        for number, line in enumerate(code.splitlines(), start=1):
            if (include := INCLUDE.match(line)) and (fault := find_fault(file, module, include[1])):
                faults.append(f"{file}:{number}: {include[1]}: {fault}")
    for fault in faults:
        print(fault)
    return not faults
