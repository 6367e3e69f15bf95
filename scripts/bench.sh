#!/usr/bin/env bash
# Run with --help for the usage.
exec bash "$(dirname "$0")/cp_tools/launch.sh" bench "$@"
