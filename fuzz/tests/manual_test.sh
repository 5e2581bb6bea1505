#!/usr/bin/env bash
# Runs the commands of the README and the tutorial, and checks the output that they show.
#
# A block marked `sh` must succeed. In a block marked `console`, each line below a command must
# start a line of its output, in that order, but for measured numbers and hashes. The exit code must
# be 1 if those lines show a finding, and otherwise 0.
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# Lays out a clone in which the set-up is done, and so needs no network and no second build.
prepare_clone() {
    long_test
    [[ -z $SANITIZE && $(command -v clang) && $(command -v valgrind) ]] ||
        skip 'needs clang and valgrind, and no sanitizer'
    mkdir -p clone/{docs,scripts,build/release}
    cp -r "$SOURCE_DIR/docs/example" clone/docs
    ln -s "$BUILD_DIR/bin" clone/build/release/bin
    cat >clone/scripts/run <<'END'
#!/bin/sh
case $1 in '' | --install-tools) ;; *) exec "$BUILD_DIR/bin/permgame" "$@" ;; esac
END
    ln -s /bin/true clone/scripts/test
    chmod +x clone/scripts/run
    RESULTS=$PWD
    cd clone
}

without_what_varies() {
    sed -E 's/\b[0-9a-f]{7}([0-9a-f]{3})?\b/HASH/g
        s/[-+]?[0-9][0-9.,]*( (ns|us|ms|s|min|times|benchmarks)\b|%)/MEASURED/g
        s/(by|From n =|to n =) [0-9.]+(;| to|,)/\1 MEASURED\2/g
        s/(by|From n =|to n =) [0-9.]+(;| to|,)/\1 MEASURED\2/g
        s/: [0-9]+ slower[^(]*\(/: SOME SLOWER (/
        s/ by [0-9.]+$/ by MEASURED/
        s/ +/ /g'
}

# expect_shown COMMAND SHOWN_LINE...
expect_shown() {
    local code=0 wanted=0 shown
    if printf '%s\n' "${@:2}" | grep -Eq '^(wrong-answer|time-limit|crash|Regression)'; then wanted=1; fi
    eval "$1" >"$RESULTS/printed" 2>&1 </dev/null || code=$?
    ((code == wanted)) || fail "exit $code: $1: $(cat "$RESULTS/printed")"
    exec 3< <(without_what_varies <"$RESULTS/printed")
    while IFS= read -r shown; do
        local line
        while IFS= read -ru 3 line; do
            [[ $line != "$shown"* ]] || continue 2
        done
        fail "'$1' did not print '$shown', but: $(cat "$RESULTS/printed")"
    done < <(printf '%s\n' "${@:2}" | grep -vx -e '' -e '\.\.\.' | without_what_varies)
}

# follow PAGE COUNT: runs the page's blocks, of which it must have that many marked `console`.
follow() {
    local line kind='' block=() checked=0
    while IFS= read -ru 4 line; do
        if [[ -z $kind ]]; then
            [[ $line != '```'* ]] || kind=${line#'```'} block=()
        elif [[ $line != '```' ]]; then
            block+=("$line")
        else
            [[ $kind != sh ]] || eval "$(printf '%s\n' "${block[@]}")"
            [[ $kind != console ]] || expect_shown "${block[0]#'$ '}" "${block[@]:1}"
            [[ $kind != console ]] || checked=$((checked + 1))
            kind=''
        fi
    done 4<"$SOURCE_DIR/$1"
    equal "$checked" "$2"
}

test_the_readme() {
    prepare_clone
    follow README.md 5
}

test_the_tutorial() {
    prepare_clone
    follow docs/tutorial.md 11
}

# A link's target must exist, and so must the heading that it names.
test_every_link_leads_somewhere() {
    local page link file
    for page in "$SOURCE_DIR"/{README.md,CHANGELOG.md,docs/*.md}; do
        while read -r link; do
            file=${link%%#*}
            file=$(dirname "$page")/${file:-$(basename "$page")}
            [[ -e $file ]] || fail "$page: there is no $link"
            [[ $link != *#* ]] || contains <(sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] -]//g; s/ /-/g; s/.*/#\L&;/p}' "$file") \
                "#${link#*#};"
        done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
    done
}

run_tests
