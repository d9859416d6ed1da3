#!/bin/sh
# usage: in_scratch.sh FOLDER COMMAND...    Runs a test in a folder that starts empty.
set -e
[ ! -d "$1" ] || chmod -R u+w "$1"
rm -rf "$1"
mkdir -p "$1"
cd "$1"
shift
exec "$@"
