"""Runs every check of ./dev lint on the repository's files, or on those under the paths given."""

import subprocess
import sys
from pathlib import Path

import layers
import tidy

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = {Path("dev"), Path(".ci/run")}


def list_files(paths: list[str]) -> list[Path]:
    """Tracked files and new ones that git does not ignore, relative to the root."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    command += [str(Path(path).resolve()) for path in paths]
    listing = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False).stdout
    return sorted({Path(name) for name in listing.split("\0") if (ROOT / name).is_file()})


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *files], cwd=ROOT, check=False).returncode == 0


def main(paths: list[str]) -> int:
    files = list_files(paths)
    if not files:
        print("lint: git knows no such files", file=sys.stderr)
        return 2
    code = [file for file in files if file.suffix in (".cpp", ".h")]
    python = [file for file in files if file.suffix == ".py"]
    typed = [file for file in python if file.parts[0] != "tests"]
    results = {
        "clang-format": passes(["clang-format-19", "--dry-run", "--Werror"], code),
        "shellcheck": passes(["shellcheck"], [file for file in files if file in SCRIPTS or file.suffix == ".sh"]),
        "flake8": passes(["flake8", "--max-line-length=120"], python),
        "mypy": passes(["mypy", "--strict", "--cache-dir=build/mypy"], typed),
        "layers": layers.check(ROOT, code),
        "clang-tidy": tidy.check(ROOT, [file for file in code if file.suffix == ".cpp"]),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
