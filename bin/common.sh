# Shared by the scripts beside it. Progress goes to standard error, which leaves standard output to results.
# shellcheck shell=bash

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
# The installation that bin/build makes.
built_home=$root/target/home
export built_home

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "error: $*"
    exit 1
}

has() { command -v "$1" >/dev/null; }

# The major version of the JDK that a javac belongs to; nothing when it does not run.
javac_major() { "$1" -version 2>&1 | sed -nE 's/^javac ([0-9]+).*/\1/p' || true; }

# Names everything that is missing at once.
require_tools() {
    local missing=() javac=${JAVA_HOME:+$JAVA_HOME/bin/}javac major
    has cargo || missing+=("Rust 1.95 or newer: see https://rustup.rs")
    has cc || missing+=("a C compiler: apt install build-essential")
    major=$(javac_major "$javac")
    ((${major:-0} >= 17)) || missing+=("a JDK 17 or newer (tried $javac): apt install default-jdk-headless, or set JAVA_HOME")
    has mvn || missing+=("Maven 3.8 or newer: apt install maven")
    ((${#missing[@]} == 0)) || fail "building Sunda needs$(printf '\n  - %s' "${missing[@]}")"
}

maven() { (cd "$root" && mvn --batch-mode --quiet -Dstyle.color=never "$@") >&2; }

# Makes a Python environment in the first path, unless it already has the requirements in the second.
python_environment() {
    cmp -s "$2" "$1/requirements.txt" && return
    python3 -m venv "$1" || fail "Python's venv module is missing: apt install python3-venv"
    "$1/bin/pip" install --quiet --requirement "$2"
    cp "$2" "$1/requirements.txt"
}

# Debian keeps database servers off the path.
with_server_programs() {
    local folder
    for folder in /usr/lib/postgresql/*/bin /usr/sbin; do PATH+=:$folder; done
}
