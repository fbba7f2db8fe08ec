#!/bin/sh
# wine_desktop.sh PREFIX DPI PROGRAM [ARGUMENTS]: like wine.sh, for a display of the program's own. A prefix serves one
# display at a time, so this makes another that shares PREFIX's files, which takes no time.
set -eu
WINEPREFIX=$(mktemp -d)
export WINEPREFIX
trap '/usr/lib/wine/wineserver -k || true; /usr/lib/wine/wineserver -w; rm -rf "$WINEPREFIX"' EXIT
cp -a "$1"/*.reg "$1/.update-timestamp" "$1/dosdevices" "$WINEPREFIX"
ln -s "$1/drive_c" "$WINEPREFIX"
printf '\n[Control Panel\\\\Desktop]\n"LogPixels"=dword:%08x\n' "$2" >>"$WINEPREFIX/user.reg"
shift 2
"$(dirname "$0")/wine.sh" "$WINEPREFIX" "$@"
