#!/usr/bin/env bash
# compare --rev: the old side is that commit's code, or there is no verdict and the cause is named.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Forty times the work shows on any machine. A threshold this high makes a pass as sure.
quick=(--family uniform --rounds 4 --n 12 --cases 10 --json c.json)
unchanged=("${quick[@]}" --threshold 1e9)

# passes N [FILE]: the header that says how many times a.c does its work.
passes() { echo "#define PASSES $1" >"${2:-inc/passes.h}"; }

# Makes a repository with a.c and its header, and enters it.
start_repository() {
    git init -qb main repo
    cd repo
    mkdir inc
    passes 1
    { echo '#include <passes.h>' && cat "$SAMPLES/solution.c"; } >a.c
}

# no_verdict CAUSE SOLUTION
no_verdict() {
    expect 3 permgame compare --rev HEAD "$2" "${quick[@]}" --ci
    contains out "$1"
}

test_an_absolute_include_path() {
    start_repository && commit
    export CPPFLAGS=-I$PWD/inc
    expect 0 permgame compare --rev HEAD a.c "${unchanged[@]}" # the header is as committed
    passes 40
    no_verdict 'inc/passes.h was read from the checkout, and is not as that commit has it' a.c
    mkdir ../linked && ln inc/passes.h ../linked
    CPPFLAGS=-I$PWD/../linked no_verdict 'inc/passes.h was read from the checkout' a.c
    mkdir .build && cp inc/passes.h .build
    TMPDIR=$PWD/.build CPPFLAGS=-I$PWD/.build no_verdict '.build/passes.h was read' a.c
    cd ..
    CPPFLAGS=-Irepo/inc no_verdict 'inc/passes.h was read from the checkout' repo/a.c
}

test_a_link_that_was_changed_and_a_change_that_git_overlooks() {
    start_repository
    passes 1 inc/quick.h && passes 40 inc/slow.h && ln -sf quick.h inc/passes.h && commit
    export CPPFLAGS=-I$PWD/inc
    ln -sf slow.h inc/passes.h
    no_verdict 'inc/passes.h was read from the checkout' a.c
    git checkout -q inc/passes.h && git update-index --assume-unchanged inc/quick.h
    passes 40 inc/quick.h
    no_verdict 'inc/quick.h was read from the checkout' a.c
}

test_a_base_that_lacks_an_untracked_file_is_not_excused() {
    start_repository
    export CPPFLAGS=-Iinc
    git add a.c && git commit -qm 'Without its header'
    no_verdict 'no commit has inc/, for git does not track it' a.c
    git add inc
    expect 0 permgame compare --rev HEAD a.c "${quick[@]}" --ci
}

test_links() {
    git init -qb main repo
    cd repo
    solution real.c && solution ../outside.c
    ln -s real.c relative.c && ln -s "$PWD/real.c" absolute.c && ln -s "$PWD/../outside.c" out.c
    commit
    solution real.c 40
    expect 1 permgame compare --rev HEAD relative.c "${quick[@]}"
    no_verdict 'real.c was read from the checkout' absolute.c
    no_verdict 'outside.c, which is outside the repository' out.c
}

test_a_module_path_and_a_virtual_environment() {
    long_test
    command -v python3 >/dev/null || skip 'needs python3'
    git init -qb main repo
    cd repo
    mkdir lib env && touch env/pyvenv.cfg env/installed.py
    echo env >.gitignore
    echo 'import os; answer = lambda: os.system("permgame solve")' >lib/game.py
    printf 'import installed, game\nif __name__ == "__main__": game.answer()\n' >a.py
    commit
    PYTHON=$(python3 -c 'import sys; print(sys.executable)')
    export PYTHON PYTHONPATH=$PWD/lib:$PWD/env
    expect 0 permgame compare --rev HEAD a.py "${unchanged[@]}"
    echo 'CHANGED = True' >>lib/game.py
    no_verdict 'lib/game.py was read from the checkout' a.py
}

test_both_sides_are_copies_without_what_git_ignores() {
    git init -qb main repo
    cd repo
    # shellcheck disable=SC2016 # the script expands these
    printf '#!/bin/sh\n(cd "${0%%/*}" && echo "$PWD" *) >>%q/../seen\nexec permgame solve\n' "$PWD" >run
    chmod +x run
    printf '%s\n' game out err >.gitignore && touch gone && commit
    mkdir __pycache__ && touch __pycache__/a.pyc new && cp run game && rm gone
    touch run # so that git would like to refresh the index
    cp .git/index ../index
    expect 0 permgame compare --rev HEAD ./run "${unchanged[@]}"
    equal "$(cut -d ' ' -f 2- ../seen | sort -u | xargs)" 'gone run new run'
    equal "$(awk '{ print length($1) }' ../seen | sort -u | wc -l)" 1
    lacks ../seen "$PWD"
    cmp .git/index ../index

    expect 2 permgame compare --rev HEAD ./game --ci
    contains err 'git ignores game'
    contains err --build
    cp run untracked
    no_verdict 'git does not track it' untracked
}

test_a_checkout_with_many_folders() {
    long_test
    start_repository && commit
    mkdir -p many/{1..9000}
    passes 40
    CPPFLAGS=-Iinc expect 1 permgame compare --rev HEAD a.c "${quick[@]}" --ci
}

test_messages_name_the_users_files() {
    start_repository && mkdir src && mv a.c src && commit
    echo 'oops(' >inc/passes.h
    export CPPFLAGS=-Iinc
    expect 2 permgame compare --rev HEAD src/a.c "${quick[@]}"
    contains out 'src/a.c does not build'
    cat out err c.json >all && lacks all /tree/
    passes 1 && echo 'int main(void) { getchar(); puts("Bob"); }' | cat <(echo '#include <stdio.h>') - >src/a.c
    expect 1 permgame compare --rev HEAD src/a.c "${quick[@]}"
    cat out err c.json >all && lacks all /tree/
}

test_renames_are_followed() {
    git init -qb main .
    mkdir -p class/ann && solution class/ann/a.c && printf '#!/bin/sh\nexec permgame solve\n' >class/bob
    chmod +x class/bob && commit
    git mv class/ann/a.c class/ann/b.c && solution class/ann/b.c 40
    expect 1 permgame compare --rev HEAD class/ann/b.c "${quick[@]}" --ci
    json c.json .old HEAD:class/ann/a.c
    git mv class/ann class/anne && git mv class/bob class/rob && git commit -qam Rename
    git mv class course
    expect 1 permgame compare --rev HEAD^ course "${quick[@]}" --ci --threshold 300
    json c.json '[.benchmarks[] | [.name, .status == "slower"]]' \
        '[["anne/run/uniform/12",true],["rob/run/uniform/12",false]]'
    mkdir fresh && cp course/rob fresh && git add fresh
    expect 0 permgame compare --rev HEAD fresh "${quick[@]}" --ci
    json c.json '[.benchmarks[].status]' '["no-base"]'
}

test_a_script_that_runs_what_was_built_in_the_checkout() {
    git init -qb main .
    mkdir build && echo build >.gitignore
    "$CC" -O2 -DPASSES=1 -o build/solve "$SAMPLES/solution.c"
    printf '#!/bin/sh\nexec %q/build/solve\n' "$PWD" >run && chmod +x run
    commit
    no_verdict 'build/solve was read from the checkout' run
}

test_what_others_read_is_no_cause() {
    start_repository && commit
    passes 40
    mkdir tmp
    echo '1 12 3 1 2 6 5 4 12 8 9 7 11 10' >cases.in
    # As an editor might, this compiler reads the new header during the first build of the old side.
    cat >../compiler <<END
#!/bin/sh
case "\$*" in *tree/a.c*) grep -q 'PASSES 1' inc/passes.h && mkdir "$PWD/../once" 2>/dev/null && cat "$PWD/inc/passes.h" >/dev/null ;; esac
exec $CC "\$@"
END
    chmod +x ../compiler
    TMPDIR=$PWD/tmp CC=$PWD/../compiler CPPFLAGS=-Iinc \
        expect 0 permgame compare --rev HEAD a.c --input cases.in --rounds 2 --threshold 1e9
    [[ -d ../once ]]
}

test_a_submodule() {
    git init -qb main library
    (cd library && passes 1 passes.h && commit)
    start_repository
    rm -r inc
    git -c protocol.file.allow=always submodule -q add ../library inc
    git config submodule.recurse true
    commit
    (cd inc && passes 40 passes.h && commit) && commit 'Update the library'
    CPPFLAGS=-Iinc expect 1 permgame compare --rev HEAD^..HEAD a.c "${quick[@]}"
    json c.json '[.commits[] | [.subject, .status]]' '[["Update the library","slower"]]'
    equal "$(git status --porcelain --untracked-files=no)" ''

    rm -rf inc && mkdir inc && (cd inc && git init -q && passes 1 passes.h && commit)
    CPPFLAGS=-Iinc no_verdict "that commit's version of the submodule inc" a.c
    solution unrelated.c && git add unrelated.c
    git commit -qm Unrelated && solution unrelated.c 40
    expect 1 permgame compare --rev HEAD unrelated.c "${quick[@]}" --ci
    git -C inc remote add origin "$PWD/../library"
    CPPFLAGS=-Iinc expect 0 permgame compare --rev HEAD~2 a.c "${unchanged[@]}"
}

test_git_lfs() {
    command -v git-lfs >/dev/null || skip 'needs git-lfs'
    start_repository
    git lfs install --local >/dev/null
    git lfs track '*.h' '*.mp4' >/dev/null
    echo film >unrelated.mp4
    commit
    lose() { find .git/lfs/objects -name "$(git show "HEAD:$1" | sed -n 's/^oid sha256://p')" -delete; }
    lose unrelated.mp4
    passes 40
    export CPPFLAGS=-Iinc
    expect 1 permgame compare --rev HEAD a.c "${quick[@]}"
    lacks err error
    lose inc/passes.h
    no_verdict 'it needs inc/passes.h, which is in Git LFS' a.c
}

test_a_partial_clone_fetches_its_files_together() {
    start_repository
    git config uploadpack.allowFilter true
    local file
    for file in {1..30}; do echo "old $file" >"$file.txt"; done
    commit
    passes 40 && rm ./*.txt && commit
    git clone -q --filter=blob:none "file://$PWD" ../clone
    cd ../clone
    unset GIT_NO_LAZY_FETCH
    export CPPFLAGS=-Iinc
    mv ../repo ../away
    GITHUB_ACTIONS=true expect 3 permgame compare --rev HEAD^ a.c "${quick[@]}" --ci
    grep -q '^::error::.*cannot copy the files of commit' err
    mv ../away ../repo
    GIT_TRACE=$PWD/../trace expect 1 permgame compare --rev HEAD^ a.c "${quick[@]}"
    equal "$(grep -c 'built-in: git fetch' ../trace)" 1
}

run_tests
