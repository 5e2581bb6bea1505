#!/usr/bin/env bash
# The action's first step: installs what $SOLUTION needs, builds permgame and puts it on the PATH.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/common.sh"

need git jq
if [[ -d $SOLUTION || ${SOLUTION,,} =~ \.c(c|pp|xx|\+\+)?$ ]]; then
    need "${CLANG_PACKAGES[@]}" valgrind
elif [[ ${SOLUTION,,} == *.rs ]]; then
    need valgrind
fi
"$ROOT/scripts/run" --version
echo "$BUILDS/release/bin" >>"$GITHUB_PATH"
