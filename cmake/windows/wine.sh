#!/bin/sh
# wine.sh PREFIX PROGRAM [ARGUMENTS]: runs a Windows program under Wine, leaving the user's own prefix and menus alone.
export WINEPREFIX="$1" WINEDEBUG="${WINEDEBUG:--all}" WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'
# Wine names files in the locale's encoding.
export LC_ALL=C.UTF-8
shift
exec /usr/lib/wine/wine64 "$@"
