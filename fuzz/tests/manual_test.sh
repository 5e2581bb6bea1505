#!/usr/bin/env bash
# Runs the commands of the README, the tutorial and the page on own builds, and checks the output
# that they show.
#
# A block marked `sh` must succeed. In a block marked `console`, each line below a command must
# start a line of its output, in that order, but for measured numbers and hashes. The exit code must
# be 1 if those lines show a finding, and otherwise 0. A block marked `LANGUAGE FILE` is that file.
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

# follow PAGE COUNT [HEADING]: runs the blocks of the page, or of that section of it. There must be
# that many marked `console`.
follow() {
    local line kind='' block=() checked=0
    while IFS= read -ru 4 line; do
        if [[ -z $kind ]]; then
            [[ $line != '```'* ]] || kind=${line#'```'} block=()
        elif [[ $line != '```' ]]; then
            block+=("$line")
        else
            [[ $kind != *' '* ]] || printf '%s\n' "${block[@]}" >"${kind#* }"
            [[ $kind != sh ]] || eval "$(printf '%s\n' "${block[@]}")"
            [[ $kind != console ]] || expect_shown "${block[0]#'$ '}" "${block[@]:1}"
            [[ $kind != console ]] || checked=$((checked + 1))
            kind=''
        fi
    done 4< <(sed -n "${3:+/^## $3/,/^## /}p" "$SOURCE_DIR/$1")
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

# start_project TOOL...: a repository with the sources that docs/own-build.md speaks of. Its commands
# get less to do.
start_project() {
    long_test
    [[ -z $SANITIZE ]] || skip 'needs no sanitizer'
    hash "$@" 2>/dev/null || skip "needs $*"
    mkdir bin
    cat >bin/permgame <<'END'
#!/bin/sh
case $1 in
check) exec "$BUILD_DIR/bin/permgame" "$@" --exhaustive 4 --random 10 --n 5 --shrink-time 1 ;;
compare) exec "$BUILD_DIR/bin/permgame" "$@" --family uniform --n 12 ;;
esac
END
    chmod +x bin/permgame
    RESULTS=$PWD PATH=$PWD/bin:$PATH
    git init -qb main project
    cd project
    cp "$SOURCE_DIR/docs/example/good.c" game.c
    cp "$SOURCE_DIR/bench/tests/samples/planted_main.c" main.c
}

test_a_project_with_make() {
    start_project make
    follow docs/own-build.md 3 Make
    git checkout -q HEAD^ Makefile && git commit -qm 'Fast again'

    follow docs/own-build.md 0 'A pre-commit hook'
    sed -i 's/"Alice"/"Bob"/' game.c && git add game.c && git show HEAD:game.c >game.c
    expect 1 git commit -m 'Wrong as it is staged'
    contains err wrong-answer
    expect 1 sh -c "$(sed -n 's/^Replay: //p' err)"
    contains out wrong-answer
    git add game.c && sed -i 's/"Alice"/"Bob"/' game.c && echo '/* A comment. */' >>main.c
    expect 0 git commit -m 'Wrong only in the checkout' main.c

    git checkout -q game.c && git clean -qfdx && sed -i 's/-O2/-O0/' Makefile
    sed -n '/^  script:/,/^```/s/^    - //p' "$SOURCE_DIR/docs/own-build.md" >../job
    BUILD_COMMAND='make' SOLUTION=game CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD expect 1 bash -e ../job
    contains permgame-check.xml 'failures="0"'
    contains permgame-compare.xml '<failure message="slower'
    hash gcc clang 2>/dev/null || return 0
    follow docs/own-build.md 0 'Is another compiler'
    grep -q clang game-clang
}

test_a_project_with_cmake() {
    start_project cmake
    follow docs/own-build.md 1 CMake
}

test_a_project_with_cargo() {
    start_project cargo
    rm ./*.c
    mkdir src
    cat >src/lib.rs <<'END'
pub fn alice_wins(row: &[usize]) -> bool {
    let mut wins = vec![false; 1 << row.len()];
    for set in 0..wins.len() {
        let left = || (0..row.len()).filter(move |i| set >> i & 1 == 1);
        let increasing = left().zip(left().skip(1)).all(|(i, k)| row[i] < row[k]);
        wins[set] = !increasing && left().any(|i| !wins[set ^ 1 << i]);
    }
    wins[wins.len() - 1]
}
END
    cat >src/main.rs <<'END'
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().skip(1).map(|word| word.parse().unwrap());
    while let Some(n) = numbers.next() {
        let row: Vec<usize> = numbers.by_ref().take(n).collect();
        println!("{}", if game::alice_wins(&row) { "Alice" } else { "Bob" });
    }
}
END
    unset CARGO_TARGET_DIR
    follow docs/own-build.md 2 Cargo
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
