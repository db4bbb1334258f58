#!/usr/bin/env bash
# Puts the app that stands beside this script into the desktop's menu. Run it again after moving the folder.
set -euo pipefail
folder=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
entry=$(<"$folder/diorama.desktop")
mkdir -p "$menu"
printf '%s\n' "${entry//@FOLDER@/"$folder"}" >"$menu/diorama.desktop"
echo "Added $menu/diorama.desktop"
