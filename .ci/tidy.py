"""Runs clang-tidy in parallel.

Nearly all of its time goes on library headers, which it walks anew for each file. So files are first checked joined
together, and singly only where that finds something. A file that passed before, with the same contents, headers, flags
and rules, is skipped.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
BUILD = "build/release"
SDL_BUILD = "build/sdl"
WINDOWS_BUILD = "build/windows"
WINDOWS_FLAGS = ["--target=x86_64-w64-mingw32", "-fsized-deallocation"]
BATCH_SIZE = 32
# Outside the checkout, and holding relative paths, so that every clone shares it.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "marshlight" / "tidy"
# What the compiler's -H prints for each header that it opens.
OPENED_HEADER = re.compile(r"^\.+ (.*)$", re.MULTILINE)
# The names that a file declares outside any class or function. One that this misses costs only time.
DECLARED_NAME = re.compile(
    r"^(?:(?:struct|class|enum class|using) (\w+)|(?!namespace)[\w\[][^(={\n]* (\w+)(?:[({\[]| =))", re.MULTILINE
)
PRECOMPILED = re.compile(r" -Winvalid-pch -include .*?cmake_pch\.hxx\"?")
MAIN = re.compile(r"^int main(\(.*\)) \{", re.MULTILINE)
FINDING_START = re.compile(r"^(?=\S.*: error: )", re.MULTILINE)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


@functools.cache
def digest_file(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


@dataclass
class Unit:
    """A source file. `flags` are empty if the build does not compile it, and then clang-tidy borrows a neighbour's."""

    root: Path
    file: Path
    flags: list[str]
    version: str

    @functools.cached_property
    def text(self) -> str:
        return (self.root / self.file).read_text(encoding="utf-8")

    @functools.cached_property
    def names(self) -> set[str]:
        return {type_name or other for type_name, other in DECLARED_NAME.findall(self.text)} - {"main"}

    @functools.cached_property
    def neighbourhood(self) -> tuple[str, ...]:
        """The files of one module share most of their headers."""
        return self.file.parent.parts[:2]

    @functools.cached_property
    def cache_entry(self) -> Path:
        rules = [digest_file(self.root / folder / ".clang-tidy") for folder in self.file.parents]
        flags = " ".join(self.flags).replace(str(self.root), "")
        return CACHE / digest(str(self.file), self.text, flags, self.version, digest_file(Path(__file__)), *rules)

    def stamp(self, headers: list[str]) -> str:
        return digest(*(digest_file(self.root / header) for header in headers))

    def passed_before(self) -> bool:
        if not self.cache_entry.is_file():
            return False
        stamp, *headers = self.cache_entry.read_text(encoding="utf-8").split("\n")
        return stamp == self.stamp(headers)

    def remember_pass(self, headers: list[str]) -> None:
        self.cache_entry.write_text("\n".join([self.stamp(headers), *headers]), encoding="utf-8")

    def can_join(self, other: "Unit") -> bool:
        # A file that sets macros, as Highway's do, would change the files after it.
        plain = "#define" not in self.text + other.text
        alike = self.flags == other.flags and self.neighbourhood == other.neighbourhood
        return plain and alike and bool(self.flags) and self.names.isdisjoint(other.names)


def run_tidy(units: list[Unit], arguments: list[str]) -> str:
    """What clang-tidy finds; nothing if the units pass."""
    root = units[0].root
    command = [TIDY, "--quiet", "--extra-arg=-H", "--extra-arg=-w", *arguments]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return result.stdout or f"{units[0].file}: {TIDY} failed\n{OPENED_HEADER.sub('', result.stderr).strip()}\n"
    headers = sorted({header.removeprefix(f"{root}/") for header in OPENED_HEADER.findall(result.stderr)})
    for unit in units:
        unit.remember_pass(headers)
    return ""


def check_singly(units: list[Unit]) -> list[str]:
    return [
        run_tidy([unit], [str(unit.file), *(["--", *unit.flags] if unit.flags else ["-p", BUILD])]) for unit in units
    ]


def check_joined(units: list[Unit]) -> str:
    """The findings name the units' own files and lines."""
    # A noexcept function is checked for escaping exceptions as main is.
    texts = [MAIN.sub(rf'extern "C" int main{i}\1 noexcept {{', unit.text) for i, unit in enumerate(units)]
    places = [f"{unit.file}:{line + 1}" for unit in units for line in range(unit.text.count("\n") + 1)]
    folders = [f"-iquote{folder}" for folder in sorted({unit.file.parent for unit in units})]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=units[0].root / BUILD, suffix=".cpp") as joined:
        joined.write("\n".join(texts))
        joined.flush()
        report = run_tidy(units, [joined.name, "--", *folders, *units[0].flags])
    return re.sub(rf"{re.escape(joined.name)}:(\d+)", lambda place: places[int(place[1]) - 1], report)


def check_batch(units: list[Unit]) -> list[str]:
    if len(units) < 2:
        return check_singly(units)
    report = check_joined(units)
    if not report:
        return []
    # Joining may be the cause, as where two files use one name.
    blamed = [unit for unit in units if re.search(rf"^{re.escape(str(unit.file))}:\S* error: ", report, re.MULTILINE)]
    if not blamed:
        return check_singly(units)
    return check_singly(blamed) + check_batch([unit for unit in units if unit not in blamed])


def make_batches(units: list[Unit]) -> list[list[Unit]]:
    batches: list[list[Unit]] = []
    for unit in units:
        open_batches = (batch for batch in batches if len(batch) < BATCH_SIZE and all(map(unit.can_join, batch)))
        if batch := next(open_batches, None):
            batch.append(unit)
        else:
            batches.append([unit])
    return sorted(batches, key=len, reverse=True)


def read_flags(root: Path, build: str) -> dict[Path, list[str]]:
    listing = root / build / "compile_commands.json"
    database = json.loads(listing.read_text(encoding="utf-8")) if listing.is_file() else []
    commands = {Path(entry["file"]): shlex.split(PRECOMPILED.sub("", entry["command"])) for entry in database}
    return {file: command[1:command.index("-o")] for file, command in commands.items() if file.suffix == ".cpp"}


def make_units(root: Path, files: list[Path], version: str) -> list[Unit]:
    """A file is checked for Windows if only that build has it, and for both systems if it tells them apart."""
    native = read_flags(root, SDL_BUILD) | read_flags(root, BUILD)
    windows = read_flags(root, WINDOWS_BUILD)
    units: list[Unit] = []
    for file in files:
        path = root / file
        if path in native or path not in windows:
            units.append(Unit(root, file, native.get(path, []), version))
        if path in windows and (path not in native or "_WIN32" in path.read_text(encoding="utf-8")):
            flags = [flag for flag in windows[path] if not flag.startswith("-Wa,")]
            units.append(Unit(root, file, [*WINDOWS_FLAGS, *flags], version))
    return units


def check(root: Path, files: list[Path]) -> bool:
    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    units = make_units(root, files, version)
    findings: set[str] = set()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for reports in pool.map(check_batch, make_batches([unit for unit in units if not unit.passed_before()])):
            # A finding in a header comes from every file that includes it.
            for finding in FINDING_START.split("".join(reports)):
                if finding and finding not in findings:
                    findings.add(finding)
                    print(finding, end="", flush=True)
    return not findings
