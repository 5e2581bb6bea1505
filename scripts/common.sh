# shellcheck shell=bash
# Sourced by the scripts beside it: installing packages, and building.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILDS=${PERMGAME_BUILDS:-$ROOT/build}
JOBS=$(nproc)

# Debian's names. Each script asks for the groups that it needs.
# shellcheck disable=SC2034
{
    BUILD_PACKAGES=(gcc g++ libc6-dev cmake ninja-build pkg-config libpopt-dev libjansson-dev
        libbenchmark-dev)
    TEST_PACKAGES=(libcmocka-dev jq libxml2-utils procps git git-lfs valgrind gdb locales bsdutils)
    CLANG_PACKAGES=(clang libclang-rt-dev llvm)
    MPI_PACKAGES=(libopenmpi-dev openmpi-bin)
    # COMMAND=PACKAGE, for these are often installed in other ways. See need_languages.
    LANGUAGE_PACKAGES=(python3=python3 javac=default-jdk-headless node=nodejs rustc=rustc
        go=golang-go ruby=ruby sbcl=sbcl mcs=mono-mcs php=php-cli)
    # The toolchains that Debian lacks, as PATH=PACKAGE: a command's place in conda-forge's package.
    CONDA_LANGUAGE_PACKAGES=(bin/python2=python=2.7 libexec/kotlin/bin/kotlinc=kotlin
        lib/dotnet/dotnet=dotnet-sdk=8)
}

# Where those go. Only the commands that we need are linked into bin/, so they hide no others.
TOOLCHAINS=${XDG_CACHE_HOME:-${HOME:-$BUILDS}/.cache}/permgame/toolchains
[[ ! -d $TOOLCHAINS/bin ]] || PATH=$TOOLCHAINS/bin:$PATH

say() { printf '%s: %s\n' "$(basename "$0")" "$*" >&2; }

# die CODE MESSAGE
die() {
    say "${*:2}"
    exit "$1"
}

# Prints the comment at the top of the running script, as its help.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

is_installed() {
    dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        grep -E "^installed (.* )?${1//+/\\+}([ ,]|$)" >/dev/null
}

# need PACKAGE...: installs the missing ones with apt. Without apt it can only name them, which
# build does if it fails.
NEEDED=()
need() {
    NEEDED+=("$@")
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    # One query answers for all, unless something is missing or goes by another name.
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]] || return 0
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die 3 "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing with apt-get: ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    quietly "${apt[@]}" update || say "apt-get update failed; trying the lists at hand"
    quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}" ||
        die 3 "could not install ${missing[*]}"
}

# Installs a toolchain for each language of solutions that has none.
need_languages() {
    local pair missing=()
    for pair in "${LANGUAGE_PACKAGES[@]}"; do
        command -v "${pair%=*}" >/dev/null || missing+=("${pair#*=}")
    done
    ((${#missing[@]} == 0)) || need "${missing[@]}"
    for pair in "${CONDA_LANGUAGE_PACKAGES[@]}"; do
        need_from_conda "${pair%%=*}" "${pair#*=}"
    done
    PATH=$TOOLCHAINS/bin:$PATH
}

# need_from_conda PATH PACKAGE: installs the package in $TOOLCHAINS, unless its command works
# already. To be on the PATH is not enough, for a version manager may put a stub there.
need_from_conda() {
    local name=${1##*/} option=--version
    [[ $name != kotlinc ]] || option=-version
    [[ ! -e $TOOLCHAINS/bin/$name ]] && ! "$name" "$option" &>/dev/null || return 0
    command -v micromamba >/dev/null ||
        die 3 "put $name on the PATH, or else micromamba, which can install conda-forge's $2"
    say "installing with micromamba: $2"
    rm -rf "${TOOLCHAINS:?}/$name"
    mkdir -p "$TOOLCHAINS/bin"
    quietly micromamba create --yes --prefix "$TOOLCHAINS/$name" --override-channels \
        --channel conda-forge "$2" || die 3 "could not install $2"
    ln -sf "$TOOLCHAINS/$name/$1" "$TOOLCHAINS/bin/$name"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" >&2
    return 1
}

# build NAME [CMAKE_OPTION...]: configures and builds $BUILDS/NAME, from $SOURCE if that is set,
# and only the $TARGETS if those are. Prints nothing on stdout, and locks the directory, so
# scripts can be piped into one another.
build() {
    local dir=$BUILDS/$1 source=${SOURCE:-$ROOT} generator=() targets=()
    shift
    command -v ninja >/dev/null && generator=(-G Ninja)
    read -ra targets <<<"${TARGETS:-all}"
    # New packages can bring optional parts, so they count as a new configuration.
    local wanted
    wanted="$source $* $(command -v mpicc || true)"
    mkdir -p "$dir"
    (
        flock 9
        if [[ $(cat "$dir/configured" 2>/dev/null) != "$wanted" ]]; then
            say "building in $dir"
            rm -f "$dir/CMakeCache.txt" "$dir/configured"
            quietly cmake -S "$source" -B "$dir" "${generator[@]}" "$@" || exit
            printf '%s\n' "$wanted" >"$dir/configured"
        fi
        quietly cmake --build "$dir" -j "$JOBS" --target "${targets[@]}"
    ) 9>"$dir/lock" ||
        die 3 "the build failed. It needs these packages, by their Debian names: ${NEEDED[*]}"
}

# build_for_gate NAME: permgame-bench alone, as the regression gate builds each of its sides.
build_for_gate() { TARGETS=permgame-bench build "$1" -DBUILD_TESTING=OFF -DPERMGAME_MPI=OFF; }

# What scripts/regress gives to `permgame compare --builds`, and scripts/calibrate-gate measures.
# shellcheck disable=SC2034
GATE_OPTIONS=(--confirm --memory-threshold 10)
