#!/usr/bin/env bash
# Run with --help for the usage.
script=$0
# It may have been called through a link in another folder.
[ -e "$(dirname "$script")/cp_tools/launch.sh" ] || script=$(readlink -f "$script")
exec bash "$(dirname "$script")/cp_tools/launch.sh" stress "$@"
