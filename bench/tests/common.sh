# shellcheck shell=bash
# What the shell tests of bench share.
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"

export SAMPLES=$SOURCE_DIR/bench/tests/samples

export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# solution FILE [PASSES]: a right solution in C, which does its work that many times.
solution() { { echo "#define PASSES ${2:-1}" && cat "$SAMPLES/solution.c"; } >"$1"; }

# commit [MESSAGE]: commits all that is in the working directory.
commit() { git add . && git commit -qm "${1:-change}"; }

# words_of PAGE: its text on one line, without the markup.
words_of() { tr '\n' ' ' <"$1" | sed "s/<[^>]*>//g; s/&#39;\|&apos;/'/g"; }

# row NAME TIME UNIT [MEMBERS]: three repetitions of a benchmark, 0.1% apart, a line each.
row() {
    local name=\"${1//\"/\\\"}\" members=${4:+, ${4:1:-1}} time
    while read -r time; do
        printf '{"name": %s, "run_name": %s, "run_type": "iteration", ' "$name" "$name"
        printf '"real_time": %s, "cpu_time": %s, "time_unit": "%s"%s}\n' "$time" "$time" "$3" "$members"
    done < <(LC_ALL=C awk -v t="$2" -v OFS='\n' 'BEGIN { print 0.999 * t, t, 1.001 * t }')
}

# The rows on stdin as a file of Google Benchmark's, with the context $CONTEXT.
results() { jq -s --argjson context "${CONTEXT:-null}" '{context: ($context // {}), benchmarks: .}'; }
