#!/bin/sh
# Double-click this, or choose "Run as a Program". It opens a terminal if it wasn't given one.
cd -- "$(dirname -- "$0")" || exit

if [ -t 0 ] && [ -t 1 ]; then
  ./lanplay && exit
  # The window would close before the message could be read.
  read -r _
  exit 1
fi

for terminal in xdg-terminal-exec x-terminal-emulator ptyxis gnome-terminal konsole xfce4-terminal xterm; do
  command -v "$terminal" >/dev/null || continue
  case $terminal in
    xdg-terminal-exec) exec "$terminal" "$PWD/Play.sh" ;;
    ptyxis | gnome-terminal) exec "$terminal" -- "$PWD/Play.sh" ;;
    xfce4-terminal) exec "$terminal" -x "$PWD/Play.sh" ;;
    *) exec "$terminal" -e sh "$PWD/Play.sh" ;;
  esac
done
echo "No terminal was found. Open one, and run $PWD/lanplay" >&2
exit 2
