#!/bin/sh
# Adds Descent Explorer, where it now lies, to your applications menu. Run it again after a move.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
# A desktop entry doubles each backslash, and its command escapes " ` $ \ and % besides.
program=$(printf '%s' "$here/descent-explorer" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
icon=$(printf '%s' "$here/descent-explorer.svg" | sed 's/\\/\\\\/g')
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/descent-explorer.desktop"
    printf 'Exec="%s" %%f\nIcon=%s\n' "$program" "$icon"
} >"$menu/descent-explorer.desktop"
echo "$menu/descent-explorer.desktop"
