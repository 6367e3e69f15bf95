#!/usr/bin/env bash
# Builds cp_tools if its source has changed, and runs one of its commands.
# Plain rustc rather than cargo: it needs no network, and an old compiler in RUSTC
# cannot stop it.
set -eu

here=$(CDPATH='' cd -- "${0%/*}" && pwd)
# The whole folder of scripts may have been linked under another name.
[[ $here = */scripts/cp_tools ]] || here=$(cd "$here" && pwd -P)
root=${here%/scripts/cp_tools}
# Like cargo, this takes a relative path from the working directory. The tool gets the result.
case ${CARGO_TARGET_DIR:-} in
    '' | /* | [A-Za-z]:* | \\*) ;;
    *) export CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR ;;
esac
cache=${CARGO_TARGET_DIR:-$root/target}/cp_tools
# Named for its source, as clones of other versions may share the folder.
checksum=$(find "$here/src" -name '*.rs' | sort | tr '\n' '\0' | xargs -0 cat | cksum)
# Windows needs the suffix, and no other system minds it.
tool=$cache/tool-${checksum// /-}.exe

# Removed here because a Rust program cannot clean up after Ctrl-C with std alone.
scratch=$(mktemp -d "${TMPDIR:-/tmp}/cp_tools.XXXXXX")
scratch=$(CDPATH='' cd -- "$scratch" && pwd)
clean_up() {
    # The tool still runs if this script alone was told to stop, as an editor does it.
    for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
    wait 2>/dev/null
    rm -rf "$scratch" "$tool.$$"
}
trap clean_up EXIT
# Bash goes on after Ctrl-C if the command that it waits for handles the signal itself.
trap 'exit 130' INT

build_in() (
    cd "$1" && rustc --edition 2021 --crate-name cp_tools -C opt-level=1 -C lto=off \
        --cap-lints allow -o "$scratch/cp_tools.exe" "$here/src/lib.rs" >&2
)

refuse_old_rust() {
    local needed found
    needed=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' "$here/Cargo.toml")
    found=$(cd "$root" && rustc -V | cut -d ' ' -f 2)
    if [ -n "$found" ] && [ "$(echo "$found" | cut -d . -f 2)" -lt "${needed#1.}" ]; then
        echo "error: the scripts need Rust $needed or later, and rustc is $found; run rustup update" >&2
        exit 1
    fi
}

# An empty file would run as a script that does nothing, and succeed.
if [ ! -x "$tool" ] || [ ! -s "$tool" ]; then
    if ! command -v rustc >/dev/null; then
        echo "error: rustc is not on PATH; install Rust from https://rustup.rs" >&2
        exit 1
    fi
    echo "Building the scripts' tool, which is needed once" >&2
    # First away from the workspace, whose rust-toolchain.toml may name a judge's old compiler.
    if ! build_in "$scratch" 2>/dev/null; then
        refuse_old_rust
        build_in "$root"
    fi
    mkdir -p "$cache"
    find "$cache" -name 'tool-*' -mmin +60 -exec rm -f {} +
    mv "$scratch/cp_tools.exe" "$tool.$$"
    mv -f "$tool.$$" "$tool"
fi

# As a job, so that clean_up can find it. A job would otherwise ignore Ctrl-C, and get no input.
# Apple's bash goes on ignoring it, so on Unix the tool restores that signal too.
(trap - INT QUIT && TMPDIR=$scratch TMP=$scratch exec "$tool" "$root" "$@") <&0 &
wait "$!"
