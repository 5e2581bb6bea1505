# shellcheck shell=bash
# What the shell tests of bench share.
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"

export SAMPLES=$SOURCE_DIR/bench/tests/samples

export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# solution FILE [PASSES]: a right solution in C, which does its work that many times.
solution() { { echo "#define PASSES ${2:-1}" && cat "$SAMPLES/solution.c"; } >"$1"; }

# row NAME TIME UNIT [MEMBERS]: three repetitions of a benchmark, 0.1% apart, a line each.
row() {
    local members=${4:-'{}'}
    jq -nc --arg name "$1" --argjson time "$2" --arg unit "$3" --argjson members "$members" '
        (0.999, 1, 1.001) * $time |
        {$name, run_name: $name, run_type: "iteration", real_time: ., cpu_time: ., time_unit: $unit}
        + $members'
}

# The rows on stdin as a file of Google Benchmark's, with the context $CONTEXT.
results() { jq -s --argjson context "${CONTEXT:-null}" '{context: ($context // {}), benchmarks: .}'; }
