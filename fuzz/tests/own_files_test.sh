#!/usr/bin/env bash
# No command costs the user a file: not through an output, and not through what a solution writes.
# shellcheck source=core/tests/harness.sh
source "$(dirname "$0")/../../core/tests/harness.sh"

# shellcheck source=fuzz/tests/solutions.sh
source "$(dirname "$0")/solutions.sh"

# Each ends in an option that names an output. A shell puts the first file of a pattern there.
WRITERS=(
    'check b.c --'{json,junit,markdown,csv}
    'fuzz b.c --'{json,coverage}
    'compare b.c b.c --'{json,markdown}
    'verify --'{json,checkpoint}
    'census --n 3 --json'
)

test_no_output_replaces_a_source_a_program_or_an_input() {
    function_in_c '' | tee a.c a.c.txt b.c Makefile >Main.hs
    echo 'int wins(int set);' >game.h
    printf '1\n2\n2 1\n' >cases.txt
    echo 'not quite cases' >1.in
    cp "$(command -v sh)" program
    ln -s a.c link.html
    permgame census --n 3 --json r.json >/dev/null
    local files=(a.c a.c.txt Makefile Main.hs game.h cases.txt 1.in program link.html) file writer words
    sha256sum "${files[@]}" >sums
    for file in "${files[@]}"; do
        for writer in "${WRITERS[@]}"; do
            read -ra words <<<"$writer"
            expect 2 permgame "${words[@]}" "$file"
            contains err "$file: writing the report there would overwrite"
        done
        expect 2 permgame bench b.c --benchmark_out="$file"
    done
    expect 2 permgame report r.json -o link.html
    sha256sum --quiet -c sums
    expect 0 permgame census --n 3 --json r.json # an earlier report is replaced
}

test_a_solution_never_runs_in_the_users_folder() {
    [[ ! $SANITIZE ]] || skip "Valgrind is slow enough without the sanitizers"
    program_in_c '' 'fclose(fopen("notes.txt", "w"))' >a.c
    echo mine >notes.txt
    expect 0 permgame compare a.c a.c --family uniform --n 4 --cases 1 --instructions --profile
    contains notes.txt mine
}

test_a_script_cannot_write_to_its_sources_by_relative_paths() {
    command -v python3 >/dev/null || skip 'no python3'
    echo 'WINNER = "Alice"' >game.py
    printf 'import game\ninput()\nassert open("game.py").read()\nopen("game.py", "w")\nprint(game.WINNER)\n' >a.py
    echo '1 2 2 1' >input.txt
    expect 0 permgame run a.py input.txt
    expect 0 permgame run a.py input.txt --debug <<<continue
    contains out Alice
    contains game.py WINNER
    [[ ! -e __pycache__ ]]
}

test_a_report_does_not_outlive_its_source() {
    function_in_c '' >a.c
    expect 0 permgame check a.c --exhaustive 2 --json r.json
    rm a.c
    expect 2 permgame check a.c --exhaustive 2 --json r.json
    json r.json .verdict incomplete
}

run_tests
