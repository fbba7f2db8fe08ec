#!/bin/sh
# wine.sh PREFIX PROGRAM [ARGUMENTS]: runs a Windows program under Wine, leaving the user's own prefix and menus alone.
# Without wine64-preloader installed, Linux now and then puts the heap where Windows' shared data must go, and the
# program does not start. err+virtual reports that.
export WINEPREFIX="$1" WINEDEBUG="${WINEDEBUG:--all,err+virtual}" WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'
# Wine names files in the locale's encoding.
export LC_ALL=C.UTF-8
shift
exec /usr/lib/wine/wine64 "$@"
