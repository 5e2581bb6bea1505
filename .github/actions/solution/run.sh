#!/usr/bin/env bash
# The action's second step: checks, fuzzes and gates $SOLUTION. Each of the three runs even if an
# earlier one failed, and adds its report to the job's summary.
#
# It reads the action's inputs from SOLUTION, BUILD, TOGETHER, ENTRY, BASE, FUZZ_TIME and
# COMPARE_OPTIONS, and the event from the variables that a runner sets.
set -uo pipefail

export GITHUB_ACTIONS=true
export -n SOLUTION BUILD TOGETHER ENTRY BASE # a Makefile may have variables of these names
findings=permgame-findings corpus=permgame-corpus failed=0
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT

[[ $SOLUTION != -* ]] || SOLUTION=./$SOLUTION
solution=("$SOLUTION")
[[ ${TOGETHER:-} != true ]] || solution+=(--together)
[[ ! ${ENTRY:-} ]] || solution+=(--entry "$ENTRY")
folder=$SOLUTION
[[ -d $folder ]] || folder=$(dirname "$SOLUTION")
[[ ! ${BUILD:-} ]] || folder=.

repo() { git -C "$folder" "$@"; }
event() { jq -r "$1 // empty" "${GITHUB_EVENT_PATH:-/dev/null}"; }
# Names a file that was built in our copy as the user would after building it.
summary() { sed "s|$work/copy/|./|g" >>"$GITHUB_STEP_SUMMARY"; }

# ---- Reporting

# annotate LEVEL MESSAGE [FILE LINE]
annotate() {
    jq -rn --arg level "$1" --arg message "${2//"$work/copy/"/./}" --arg file "${3:-}" --arg line "${4:-}" '
        def escaped: gsub("%"; "%25") | gsub("\r"; "%0D") | gsub("\n"; "%0A");
        def place: " file=\($file | escaped | gsub(":"; "%3A") | gsub(","; "%2C")),line=\($line)";
        "::\($level)\(if $file == "" then "" else place end)::\($message | escaped)"'
}

# run_part HEADING ARGUMENT...: runs permgame, and adds its report to the summary. Without a report,
# the summary gets its error.
run_part() {
    local heading=$1 code=0 token=$RANDOM$RANDOM$RANDOM$RANDOM
    shift
    rm -f "$work/report.md"
    # What a solution prints must not be taken for commands to the runner.
    echo "::stop-commands::$token"
    { permgame "$@" --markdown "$work/report.md" 2>&1 >&3 | tee "$work/errors" >&2; } 3>&1 || code=$?
    echo "::$token::"
    grep -E '^::(warning|error)::permgame compare' "$work/errors"

    printf '\n## %s\n\n' "$heading" | summary
    if [[ -s $work/report.md ]]; then
        summary <"$work/report.md"
    else
        grep -v '^permgame: still ' "$work/errors" | head -n 80 | sed 's/^/    /' | summary
        grep -Eq '^::(warning|error)::permgame compare' "$work/errors" ||
            annotate "$( ((code == 3)) && echo warning || echo error)" "$(tail -n 1 "$work/errors")"
    fi
    ((code == 0)) || failed=1
    return "$code"
}

# Annotates each solution that did not pass in that JSON report, at its line if it has one.
annotate_solutions() {
    local verdict message file line
    [[ -s $1 ]] || return 0
    while IFS= read -rd '' verdict && IFS= read -rd '' message && IFS= read -rd '' file &&
        IFS= read -rd '' line; do
        # GitHub wants the path from the top of the repository.
        [[ ! $file ]] || file=$(git -C "$(dirname "$file")" rev-parse --show-prefix)${file##*/}
        annotate "$([[ $verdict == incomplete ]] && echo warning || echo error)" \
            "$verdict: $message" "$file" "$line"
    done < <(jq -j '(.solutions // [.])[] | select(.verdict != "pass") |
        (.verdict, (.message // "" | split("\n\n")[0] // ""), .finding.location.file // "",
         .finding.location.line // "") | "\(.)\u0000"' "$1")
}

# ---- Finding the commit to compare with

# In a container job the checkout belongs to another user, and git would refuse to read it.
trust_checkout() {
    local config
    for config in "${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config" \
        "${GIT_CONFIG_GLOBAL:-${HOME:-}/.gitconfig}"; do
        git config --file "$work/gitconfig" --add include.path "$config"
    done
    git config --file "$work/gitconfig" safe.directory '*'
    export GIT_CONFIG_GLOBAL=$work/gitconfig
}

# The history has the merge commit's parents, and the Allow-Regression lines.
fetch_history() {
    [[ $(repo rev-parse --is-shallow-repository) == true ]] || return 0
    repo fetch -q --unshallow origin "$(repo rev-parse HEAD)" || repo fetch -q --unshallow
}

# Prints the hash of a commit, such as main, origin/main or v1~2. What the checkout lacks is fetched.
find_commit() {
    local name=${1#refs/remotes/}
    name=${name#origin/}
    local ref=${name%%[~^]*}
    repo rev-parse -q --verify --end-of-options "$1^{commit}" || {
        repo fetch -q --end-of-options origin "$ref" &&
            repo rev-parse --verify "FETCH_HEAD${name#"$ref"}^{commit}"
    }
}

# Prints the commit at which HEAD left that branch of origin.
branch_point() {
    repo fetch -q --end-of-options origin "refs/heads/$1" && repo merge-base FETCH_HEAD HEAD
}

holds() { repo merge-base --is-ancestor "$2" "$1" 2>/dev/null; }

# The usual checkout is GitHub's merge of the pull request into the base branch as it is now. The
# event's own base.sha can be older than that, and then the base's later changes would count.
pull_request_base() {
    local head
    head=$(event .pull_request.head.sha)
    if holds HEAD^2 "${head:-HEAD^2}" && ! holds HEAD^1 "${head:-HEAD^2}"; then
        repo rev-parse HEAD^1
    elif holds HEAD "${head:-HEAD}"; then
        branch_point "$(event .pull_request.base.ref)" ||
            repo merge-base "$(find_commit "$(event .pull_request.base.sha)")" HEAD
    else
        echo 'The checkout does not hold the commits of the pull request.' >&2
        return 1
    fi
}

# Prints nothing if the push has no earlier commit. That of a forced push may be gone.
push_base() {
    local before point
    before=$(event .before)
    [[ ! $before =~ ^0*$ ]] && find_commit "$before" && return
    point=$(branch_point "$(event .repository.default_branch)") || return
    holds "$point" HEAD || echo "$point"
}

# Prints nothing if there is no base this time, and fails if later runs would find none either.
find_base() {
    repo rev-parse --git-dir >/dev/null && fetch_history || return
    if [[ ${BASE:-} ]]; then
        [[ $BASE =~ ^0+$ ]] || find_commit "$BASE" # zeros are GitHub's name for no commit
        return
    fi
    case ${GITHUB_EVENT_NAME:-} in
    pull_request*) pull_request_base ;;
    merge_group) find_commit "$(event .merge_group.base_sha)" ;;
    push) push_base ;;
    *) echo "The event '${GITHUB_EVENT_NAME:-}' has no base, so set the input 'base'." >&2 && false ;;
    esac
}

# ---- The project's own build

# Builds a copy of the files that git tracks, in the way of `permgame compare --build`.
build_in_copy() {
    local limit=600 code=0
    [[ ! ${COMPARE_OPTIONS:-} =~ --build-time-limit[=\ ]+([0-9.]+) ]] || limit=${BASH_REMATCH[1]}
    mkdir "$work/copy" &&
        git ls-files -z --recurse-submodules | tar -c --null -T - | tar -xm -C "$work/copy" &&
        cd "$work/copy" || return
    if [[ $(realpath -m -- "$SOLUTION") != "$(pwd -P)"/* ]]; then
        echo "$SOLUTION leads out of the repository. Have the build write it inside."
        return 1
    fi
    [[ -L $SOLUTION || $(head -c 2 "$SOLUTION" 2>/dev/null | tr -d '\0') == '#!' ]] || rm -f "$SOLUTION"
    find . -name '*.[oa]' -exec touch -hd @1 {} +
    [[ ${CARGO_TARGET_DIR:-} != /* ]] || unset CARGO_TARGET_DIR
    [[ ${CARGO_BUILD_TARGET_DIR:-} != /* ]] || unset CARGO_BUILD_TARGET_DIR
    timeout -k 5 "$limit" sh -c "$BUILD" </dev/null || code=$?
    case $code in
    0) [[ -f $SOLUTION ]] && return || echo "The build succeeded, but did not make $SOLUTION." ;;
    124) echo "The build did not finish within $limit seconds, and was stopped." ;;
    *) echo "$SOLUTION does not build: the command exited with status $code." ;;
    esac
    return 1
}

check_own_build() {
    SOLUTION=${SOLUTION#"$PWD"/}
    if (build_in_copy) &>"$work/build.log"; then
        run_part Check check "$work/copy/$SOLUTION" --json "$work/check.json"
        return
    fi
    failed=1
    { printf '\n## Check\n\n' && tail -n 30 "$work/build.log" | sed 's/^/    /'; } | summary
    annotate error "$(tail -n 30 "$work/build.log")"
}

# ---- The three parts

uses_language() {
    [[ -s $work/check.json ]] &&
        jq -e '[(.solutions // [.])[].program.language] | any(IN($ARGS.positional[]))' \
            "$work/check.json" --args "$@" >/dev/null
}

compare_with_base() {
    local base options reason level=warning
    base=$(find_base 2>"$work/errors") || failed=1 level=error base=
    if [[ ! $base ]]; then
        reason="There is no commit to compare with. $(tail -n 1 "$work/errors")"
        printf '\n## Speed\n\n**No verdict**\n\n    %s\n' "$reason" | summary
        annotate "$level" "$reason"
        return
    fi
    read -ra options <<<"${COMPARE_OPTIONS:-}"
    if [[ ${BUILD:-} ]]; then
        options+=(--build "$BUILD" --profile)
    elif uses_language C C++ Rust; then
        options+=(--profile)
    fi
    run_part Speed compare --rev "$base" "${solution[@]}" --confirm --ci "${options[@]}" && return
    [[ ! -s $work/report.md ]] || annotate error "$(head -n 1 "$work/report.md" | tr -d '*')"
}

mkdir -p "$findings" "$corpus"
printf 'findings=%s\ncorpus=%s\n' "$PWD/$findings" "$PWD/$corpus" >>"$GITHUB_OUTPUT"
trust_checkout

if [[ ${BUILD:-} ]]; then
    check_own_build
else
    run_part Check check "${solution[@]}" --json "$work/check.json"
fi
annotate_solutions "$work/check.json"
if [[ ! ${BUILD:-} ]] && uses_language C C++; then
    run_part Fuzzing fuzz "${solution[@]}" --time "${FUZZ_TIME:-30}" --corpus "$corpus" \
        --json "$work/fuzz.json"
    annotate_solutions "$work/fuzz.json"
fi
compare_with_base
exit "$failed"
