#!/bin/sh
# Puts Masume, from the folder where it is now, in this user's menu, and lets it open .masume files.
# With --remove it takes that back. It touches no map and no setting.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/masume.desktop
kind=$data/mime/packages/masume.xml
icon=$data/icons/hicolor/scalable/apps/masume.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$kind" "$icon"
else
    mkdir -p "$(dirname "$entry")" "$(dirname "$kind")" "$(dirname "$icon")"
    cp "$here/masume.xml" "$kind"
    cp "$here/masume.svg" "$icon"
    # A desktop entry unescapes its value once as a string, and again as a quoted argument.
    program=$(printf '%s' "$here/masume" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    { cat "$here/masume.desktop"; printf 'Exec="%s" %%F\n' "$program"; } > "$entry"
fi
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
