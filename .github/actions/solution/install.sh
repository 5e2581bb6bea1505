#!/usr/bin/env bash
# The action's first step: installs what $SOLUTION needs, builds permgame and puts it on the PATH.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/common.sh"

need git jq
if [[ ${BUILD:-} ]]; then
    need valgrind
elif [[ -d $SOLUTION || ${SOLUTION,,} =~ \.c(c|pp|xx|\+\+)?$ ]]; then
    need "${CLANG_PACKAGES[@]}" valgrind
elif [[ ${SOLUTION,,} == *.rs ]]; then
    need valgrind
fi
"$ROOT/scripts/run" --version
"$BUILDS/release/bin/permgame" compare --help &>/dev/null ||
    die 3 "compare needs Google Benchmark 1.7 or later, and this system's libbenchmark-dev is" \
        "older. Use ubuntu-24.04 or Debian 12, or install a later one in a step before this."
echo "$BUILDS/release/bin" >>"$GITHUB_PATH"
