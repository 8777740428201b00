#!/bin/sh
# Double-click this, and Terminal opens with lanplay in it.
exec "$(dirname -- "$0")/lanplay" "$@"
