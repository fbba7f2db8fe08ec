#!/bin/sh
# Like wine.sh, but the program writes to a file. A Wine service that it happens to start outlives it, and would hold a
# pipe open, and ctest waiting.
output=$(mktemp) || exit
trap 'rm -f "$output"' EXIT
"$(dirname "$0")/wine.sh" "$@" >"$output" 2>&1
status=$?
cat "$output"
exit "$status"
