#!/usr/bin/env bash
# Run with --help for the usage.
here=$(dirname "$0")
# It may have been called through a link in another folder.
[ -e "$here/cp_tools/launch.sh" ] || here=$(dirname "$(readlink -f "$0")")
exec bash "$here/cp_tools/launch.sh" new "$@"
