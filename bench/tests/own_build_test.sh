#!/usr/bin/env bash
# compare --build: each side is what that side's own files build, and the checkout stays untouched.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Forty times the work shows on any machine, and passes a threshold that no noise does.
quick=(--family uniform --rounds 4 --n 12 --cases 10 --threshold 300 --json ../c.json)
IDENTICAL='the two builds are identical, so they were not timed'

# Makes a repository with a Makefile, which alone says how often a.c does its work, and enters it.
start_project() {
    git init -qb main repo
    cd repo
    cp "$SAMPLES/solution.c" a.c
    printf '%s\n' out err >.git/info/exclude
    printf 'CFLAGS = -O1 -DPASSES=1\ngame: a.o\n\t%s -o game a.o\n' "$CC" >Makefile
    commit First
}

slow_down() { sed -i 's/PASSES=1/PASSES=40/' Makefile; }

# gate CODE COMMAND FILE [OPTION...]: compares with $REV, or with HEAD.
gate() { expect "$1" permgame compare --rev "${REV:-HEAD}" --build "${@:2}" "${quick[@]}"; }

statuses() { json ../c.json '[(.commits // .benchmarks)[].status] | join(" ")' "$1"; }

test_each_side_is_built_once_and_never_in_the_checkout() {
    start_project && slow_down
    gate 1 "echo \$PWD >>'$PWD/../builds' && make" ./game
    statuses slower
    equal "$(sort -u ../builds | wc -l) $(wc -l <../builds)" '2 2'
    lacks ../builds "$PWD"
    equal "$(git status --porcelain --ignored | xargs)" 'M Makefile !! err !! out'
}

test_what_was_built_before_is_built_again() {
    start_project && make -s && slow_down
    gate 1 make game # git neither tracks nor ignores a.o and game
    git add -f a.o game && git commit -qm 'With what was built'
    gate 1 make game
    gate 2 true game
    contains out 'the build succeeded, but did not make game'
}

test_a_tracked_file_is_generated_again() {
    start_project
    # shellcheck disable=SC2016 # make expands this
    printf 'game: flags\n\t$(CC) -O1 @flags -o game a.c\nflags: config\n\tcp config flags\n' >Makefile
    echo -DPASSES=1 | tee config >flags && commit
    echo -DPASSES=40 >config
    gate 1 make game
    echo -DPASSES=1 -DEARLIER >flags && touch -d '1 minute ago' flags
    gate 1 make game
    git checkout -q flags && commit
    REV=HEAD^..HEAD gate 1 make game
}

test_objects_that_both_sides_keep_elsewhere_are_built_again() {
    long_test
    start_project
    mkdir ../objects
    sed -i '1i #define PASSES 40' a.c
    gate 1 "make -C '$PWD/../objects' -f \$PWD/Makefile VPATH=\$PWD CFLAGS=-O1 && cp '$PWD/../objects/game' ." game
}

test_unchanged_code_is_not_timed_though_it_holds_the_path_of_its_copy() {
    start_project
    echo 'const char *where = __FILE__;' >>a.c && commit && echo words >README
    local build="$CC -g -Wl,--build-id -o game \$PWD/a.c"
    gate 0 "$build" game
    json ../c.json '.benchmarks | map([.status, .samples, .detail])' "[[\"same\",0,\"$IDENTICAL\"]]"
    sed -i 's/"Alice"/"Bob"/' a.c && commit 'Wrong on both sides'
    gate 1 "$build" game
    statuses answers-differ
}

test_a_file_that_is_unchanged_but_runs_other_code() {
    start_project
    echo 'int play(void); int main(void) { return play(); }' >main.c
    # shellcheck disable=SC2016 # the script expands this
    printf '#!/bin/sh\nexec "${0%%/*}/game"\n' >run && chmod +x run
    cat >Makefile <<END
game: libplay.so
	$CC -o game main.c -L. -lplay -Wl,-rpath,\$(CURDIR)
libplay.so:
	$CC -O1 -DPASSES=1 -Dmain=play -shared -fPIC -o libplay.so a.c
END
    commit
    gate 0 make game
    contains out "$IDENTICAL"
    slow_down
    gate 1 make game
    gate 1 make run
    sed -i "s|libplay.so a.c|$PWD/../libplay.so a.c|; s|-L\. |-L$PWD/.. |; s|[$](CURDIR)|$PWD/..|" Makefile
    for file in game run; do
        gate 3 make "$file" --ci
        contains out 'libplay.so, which the build wrote outside its copy'
    done
}

test_a_range_builds_each_commit_from_nothing() {
    long_test
    start_project
    # shellcheck disable=SC2016 # make expands this
    sed -i 's/PASSES=1/PASSES=$(if $(wildcard DEBUG),40,1)/' Makefile && commit
    echo 'oops(' >>a.c && commit Broken
    sed -i '$d' a.c && commit Mended
    touch DEBUG && commit 'A file that is never opened'
    echo '/* A comment. */' >>a.c && commit Comment
    REV=HEAD~4..HEAD gate 1 make game
    statuses 'failed same slower same'
}

test_each_variant_is_built_from_nothing() {
    long_test
    start_project
    # shellcheck disable=SC2016 # make expands this
    sed -i 's/PASSES=1/PASSES=$(WORK)/' Makefile
    gate 1 make game --variant WORK=1 --variant WORK=40
    json ../c.json '.benchmarks | map([.name, .status])' \
        '[["game with WORK=1/run","same"],["game with WORK=40/run/uniform/12","slower"]]'
    gate 3 make game --variant 'WORK=1 CC=no-such-cc' --ci
    contains err no-such-cc
    # As with CMake, whose status does not tell a missing compiler from a mistake.
    gate 3 false game --variant CC=no-such-cc --ci
    json ../c.json '.benchmarks[0].detail | endswith("CC names no-such-cc, which is not installed")' true
}

test_a_build_that_fails() {
    start_project
    gate 2 'seq 1000; echo the cause >&2; exit 7' game
    contains out 'game does not build: the command exited with status 7'
    equal "$(tail -n 2 err | xargs)" '1000 the cause'
    lacks err 900
    json ../c.json .verdict build-error
    gate 2 'mkdir game' game
    contains out 'game is a folder'
    gate 3 no-such-tool game --ci
    grep -q 'was not found: .*no-such-tool' ../c.json
    LC_ALL=C gate 3 'make CC=no-such-cc' game --ci
    grep -q 'was not found: .*no-such-cc' ../c.json
    CC=no-such-cc gate 3 false game --ci
    contains ../c.json 'CC names no-such-cc'
    # shellcheck disable=SC2016 # the build expands this
    gate 2 'ls "$PWD/missing"' bin/game
    contains err COPY/missing
    # shellcheck disable=SC2016 # the build expands this
    gate 3 'kill -KILL $$' game --ci
    contains out 'the build was killed'
}

test_a_build_that_hangs() {
    start_project
    gate 3 "echo waiting; sleep 1000 & echo \$! >'$PWD/../pids'; wait" game --build-time-limit 0.5 --ci
    contains out 'the build did not finish within 500 ms'
    contains err waiting
    all_gone ../pids
}

test_a_base_that_does_not_build() {
    start_project
    echo make >build.sh && chmod +x build.sh
    gate 3 ./build.sh game --ci
    contains out 'no commit has build.sh, for git does not track it'
    lacks ../c.json 'its sources'
    git add build.sh
    gate 0 ./build.sh game --ci
    statuses no-base
    gate 3 ./build.sh game
}

test_the_sides_never_share_a_file() {
    long_test
    start_project && mkdir sub ../outside && slow_down
    gate 2 make "$PWD/../outside/game"
    contains err 'is outside the repository'
    gate 3 "cp '$PWD/Makefile' . && make" game --ci
    contains out 'Makefile was read from the checkout'
    # shellcheck disable=SC2016 # the build expands these
    CARGO_TARGET_DIR=$PWD/target gate 1 \
        'make && install -D game "${CARGO_TARGET_DIR:-target}$OUTPUT_PATH/game"' "$PWD/target/game"
    [[ ! -e target ]]
    ln -s "$PWD/../outside" bin && echo kept >bin/game
    gate 3 'make && cp game bin' bin/game
    contains out 'which both sides would share'
    contains bin/game kept
    cd sub
    expect 1 permgame compare --rev HEAD --build 'make -C ..' ../game "${quick[@]/..\//../../}"
}

test_a_submodule_and_git_lfs() {
    long_test
    command -v git-lfs >/dev/null || skip 'needs git-lfs'
    git init -qb main library
    (cd library && cp "$SAMPLES/solution.c" . && commit)
    start_project
    git -c protocol.file.allow=always submodule -q add ../library lib
    git lfs install --local >/dev/null && git lfs track '*.h' >/dev/null
    printf '#undef PASSES\n#define PASSES 1\n' >passes.h
    printf '#include "%s"\n' passes.h lib/solution.c >a.c && commit
    echo >>a.c && commit
    sed -i 's/ 1/ 40/' passes.h && commit
    REV=HEAD~2..HEAD gate 1 make game
    statuses 'same slower'
}

test_a_plugin() {
    start_project
    local build="$CC -O1 -g -shared -fPIC -I'$SOURCE_DIR/core/include' -o game.so plugin.c"
    cp "$SOURCE_DIR/docs/example/plugin.c" . && commit
    gate 0 "$build" game.so
    contains out "$IDENTICAL"
    sed -i 's/^    for (size_t i = 0; i < count/    for (volatile int pass = 0; pass < 40; pass++)\n&/' plugin.c
    gate 1 "$build" game.so
    statuses slower
}

test_sources_that_do_not_build_alone_lead_to_the_option() {
    start_project && mkdir src && echo '#include "made.h"' | cat - a.c | tee b.c >src/b.c
    expect 2 permgame compare --rev HEAD src/b.c
    contains err 'This project has a Makefile'
    expect 2 permgame check b.c
    contains err "'compare --build'"
    mkdir target && touch target/{CACHEDIR.TAG,game.d} && rm a.c
    expect 1 permgame check .
    grep -q '^Left out: .*target' out
    rm Makefile
    expect 2 permgame check b.c
    lacks err 'This project'
}

test_usage() {
    start_project
    expect 2 permgame compare --build make old new
    contains err 'expected --rev REV --build COMMAND FILE'
    expect 2 permgame compare --rev HEAD --build make all game
    expect 2 permgame compare --rev HEAD --build make ''
    expect 2 permgame compare --rev HEAD --build make game/
    contains err 'expected the name of a file'
    expect 2 permgame compare --rev HEAD a.c --build-time-limit 5
}

test_instructions_and_a_profile() {
    long_test
    [[ -z $SANITIZE && $(command -v valgrind) ]] || skip 'needs valgrind, and no sanitizer'
    start_project && slow_down
    expect 1 permgame compare --rev HEAD --build "echo >>'$PWD/../builds'; make CC='$CC -gdwarf-4'" game \
        --family uniform --n 8 --instructions --profile
    grep -q '^run/uniform/8 .* instr .* slower' out
    grep -q '^ *state_of .*a\.c' out
    equal "$(wc -l <../builds)" 2
}

run_tests
