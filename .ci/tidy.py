"""Runs clang-tidy in parallel, and skips a file that passed before with the same contents, headers, flags and rules."""

import functools
import hashlib
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
BUILD = "build/release"
# Outside the checkout, and holding relative paths, so that every clone shares it.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "marshlight" / "tidy"
# What the compiler's -H prints for each header that it opens.
OPENED_HEADER = re.compile(r"^\.+ (.*)$", re.MULTILINE)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


@functools.cache
def digest_file(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


def check_file(root: Path, file: Path, setup: str) -> bool:
    rules = [digest_file(root / folder / ".clang-tidy") for folder in file.parents]
    entry = CACHE / digest(str(file), digest_file(root / file), setup.replace(str(root), ""), *rules)

    def stamp(headers: list[str]) -> str:
        return digest(*(digest_file(root / header) for header in headers))

    if entry.is_file():
        passed, *headers = entry.read_text(encoding="utf-8").split("\n")
        if passed == stamp(headers):
            return True

    command = [TIDY, "--quiet", "-p", BUILD, "--extra-arg=-H", "--extra-arg=-Wno-unknown-warning-option", str(file)]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or OPENED_HEADER.sub("", result.stderr).strip(), flush=True)
        return False
    headers = sorted({header.removeprefix(f"{root}/") for header in OPENED_HEADER.findall(result.stderr)})
    entry.write_text("\n".join([stamp(headers), *headers]), encoding="utf-8")
    return True


def check(root: Path, files: list[Path]) -> bool:
    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    database = json.loads((root / BUILD / "compile_commands.json").read_text(encoding="utf-8"))
    commands = {Path(entry["file"]): entry["command"] for entry in database}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda file: check_file(root, file, version + commands.get(root / file, "")), files))
    return all(results)
