# shellcheck shell=bash
# What the shell tests of verify share.
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"

export PLANTED=$BUILD_DIR/tests/planted/permgame SOLUTION=$BUILD_DIR/tests/solution
export SAMPLES=$SOURCE_DIR/verify/tests/samples

# The part of a report that must not depend on how the work was spread.
essence() { jq -c '{verdict, seed, cases, sizes, subjects, families, finding}' "$1"; }

# replay REPORT [OPTION...]: pastes its replay line into a POSIX shell.
replay() { sh -c "$(jq -r .finding.replay "$1") ${*:2}"; }


# has_progress CHECKPOINT
has_progress() { grep -qs '"chunks_done": [1-9]' "$1"; }
