# shellcheck shell=bash
# What the checks share: a scratch folder, and the ways to install a tool.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cp-workspace
other_targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "error: $1" >&2
    exit 1
}

# Arguments: a command, and the Debian packages that bring it.
need() {
    local tool=$1
    shift
    if ! command -v "$tool"; then
        command -v apt-get || fail "install $tool"
        apt-get update -qq
        apt-get install -y -qq --no-install-recommends "$@"
    fi
}

# Arguments: a name, and the packages. Prints the folder of their programs.
conda_environment() {
    local prefix=$cache/$1
    shift
    if [ ! -x "$prefix/bin/rustc" ]; then
        micromamba create --yes --quiet --prefix "$prefix" -c conda-forge "$@" >&2
    fi
    echo "$prefix/bin"
}

# Argument: a version of Rust. Prints the folder of its programs.
toolchain() {
    if command -v micromamba >&2; then
        conda_environment "rust-$1" "rust=$1"
    else
        rustup toolchain install --profile minimal "$1" >&2
        dirname "$(rustup which --toolchain "$1" rustc)"
    fi
}

# Prints the folder of a toolchain that has the source of std, and std for the other targets.
cross_toolchain() {
    # A version for which conda-forge has all of that.
    local version=1.94.0
    if command -v micromamba >&2; then
        conda_environment "cross-with-source-$version" "rust=$version" "rust-src=$version" \
            "${other_targets[@]/#/rust-std-}"
    else
        rustup target add "${other_targets[@]}" >&2
        rustup component add rust-src >&2
        dirname "$(rustup which rustc)"
    fi
}
