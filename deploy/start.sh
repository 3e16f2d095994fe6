#!/bin/sh
# Runs ladder in a container, unless the club would be lost with that container.
set -eu

case "$LADDER_DB" in
  postgres*://*) ;;
  *)
    folder=$(dirname "$LADDER_DB")
    case "$(findmnt --noheadings --raw --output TARGET,FSTYPE --target "$folder" | tail -n 1)" in
      "" | "/ "* | *" tmpfs" | *" ramfs")
        echo "Error: $folder is not on a volume, so the club would be lost with this container." >&2
        echo "Mount one there, as with --volume ladder:$folder." >&2
        exit 1
        ;;
    esac
    ;;
esac

exec ladder "$@"
