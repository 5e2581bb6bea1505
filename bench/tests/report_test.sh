#!/usr/bin/env bash
# permgame report.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

census() {
    printf '{"format": 1, "command": "census", "verdict": "pass", "sizes": [%s]}' \
        "{\"n\": 9, \"cases\": 362880, \"alice\": $1, \"bob\": 134606, \"exhaustive\": true}"
}

test_one_page_holds_every_kind() {
    {
        row solve/bottomup/uniform/10 8 us
        row 'solve/<b>/uniform/10' 20 ns
        row pool/bottomup/uniform/15/1/real_time 300 us
        row pool/bottomup/uniform/15/2/real_time 200 us
    } | results >r.json
    census 228274 >census.json
    expect 0 permgame report r.json "$SAMPLES/comparison-1.json" census.json -o page.html
    equal "$(grep -c '<svg' page.html)" 3
    local words
    for words in '<td>400x</td>' '<td>1.5x</td>' '&lt;b&gt; takes 20.0 ns a case at n = 10' '&lt;b&gt;' '1 slower, 1 same' \
        'class="range"' 228,274 62.9%; do
        contains page.html "$words"
    done
    for words in 'src=' 'url(' '<script' nan; do
        lacks page.html "$words"
    done
    sed 's/href="#//g' page.html >links
    lacks links 'href='
}

# timed STARTUP_MS 'NAME/FAMILY/N US...'...: sets `words` to the page of solutions whose cases took
# those microseconds in their rounds. A mean below 2 us counts as lost in the noise.
timed() {
    printf '%s\n' "${@:2}" | jq -Rn --argjson startup "$1" '
        [inputs | split(" ") | {name: .[0], us: .[1:] | map(tonumber)}] as $rows
        | ($rows | map(.name | split("/")[0]) | unique) as $names
        | {context: {}, solutions: $names | map({name: ., path: .}),
           rounds: $rows | map({"solve/\(.name)": {cases: 100, seconds: .us | map(. / 1e6)}}) | add,
           benchmarks: [($names[] | {name: "startup/\(.)", real_time: ($startup * 1000)}),
               ($rows[] | {name: "solve/\(.name)", real_time: (.us | add / length)} | select(.real_time >= 2))
               | .name += "/manual_time" | .time_unit = "us"]}' >r.json
    expect 0 permgame report r.json -o page.html
    words_of page.html >words
}

test_each_family_has_its_winner_or_a_tie() {
    timed 1 'a/x/15 100 200 150 120 180' 'b/x/15 110 221 164 132 198' \
        'a/y/15 400 410 420 390 400' 'b/y/15 200 205 210 195 200' \
        'a/z/15 100 90 110 100 95' 'b/z/15 115 112 100 120 98'
    contains words 'on x input, a is the fastest: 1.10 times as fast as b (99% interval: 1.09 to 1.11).'
    contains words 'on z input, a and b are tied, within the noise'
    contains words 'a is the fastest on x; b is the fastest on y; a tie on z.'
    contains words 'its worst family is y: 2.7 times as slow as x'
    contains words 'its worst families, within the noise, are y and x.'

    timed 1 'a/x/15 100' 'b/x/15 900' 'a/y/15 500'
    contains words 'One timing of each cannot tell the fastest; give --benchmark_repetitions=5.'
    contains words 'One timing of each family cannot tell its worst'
    lacks words 'is the fastest'
    jq '.solutions = [{path: "c.c", verdict: "build-error", message: "it does not build"}]' r.json >failed.json
    expect 0 permgame report failed.json -o page.html
    lacks page.html 'the fastest'
    timed 1 'a/x/15 -1 1 2 0 1' 'b/x/15 130 120 125 131 128'
    contains words 'a is the fastest.'
    contains words '&lt; 2.95 us'
}

test_growth_needs_files_that_outlast_a_warm_up() {
    local rows=('a/x/7 100' 'a/x/9 150')
    timed 60 "${rows[@]}"
    contains words 'Its growth is unknown'
    lacks words multiplies
    jq '.solutions[0].driven_plugin = true' r.json >plugin.json
    expect 0 permgame report plugin.json -o page.html
    contains page.html 'multiplies its time by 1.2.'
    timed 4 "${rows[@]}"
    contains words 'Its growth is unknown'
    jq '.solutions[0].native = true' r.json >native.json
    expect 0 permgame report native.json -o page.html
    contains page.html 'multiplies its time by 1.2.'
    timed 60 "${rows[@]}" 'a/x/13 2000' 'a/x/15 8820'
    contains words 'From n = 13 to n = 15, each further entry multiplies its time by 2.1.'
}

# The page's list of what needs attention, a line for each item, without the markup.
attention() { sed -n '/class="alert \(headline \)\?\(bad\|unsure\)">/s/<[^>]*>//gp' page.html | grep .; }

test_the_page_opens_with_findings_and_then_doubts() {
    cp "$SAMPLES"/0.1.0/{check,shard-2-of-2}.json "$SAMPLES/comparison-1.json" .
    row broken 1 ms '{"error_occurred": true, "error_message": "no disk"}' | results >r.json
    expect 0 permgame report shard-2-of-2.json comparison-1.json check.json r.json -o page.html
    equal "$(attention | head -n 5 | cut -d ' ' -f 1-4)" "comparison-1.json Regression: 1 slower,
check.json wrong-answer: sh -c
r.json Failure: 1 of
r.json broken failed: no
shard-2-of-2.json Shard 2 of"
    census 228274 | iconv -t UTF-16 >census.json
    expect 0 permgame report census.json -o page.html
    contains page.html 'Nothing needs attention'
}

# boxes ROW: the sizes that the page draws for that row, but for those of which it saw none.
boxes() { grep -A1 "<span>$1<" page.html | tr '<' '\n' | sed -nE 's/^i class="(all|some)".*>/\1 /p' | xargs; }

test_verify_shows_no_more_than_was_covered() {
    expect 3 permgame verify --solvers rules,simd,bottomup --random 4 --n 14 --json verify.json
    expect 0 permgame report verify.json -o page.html
    equal "$(boxes rules), $(boxes simd), $(boxes Cross-checked)" ', some 14, some 14'
    contains page.html '<i class="none" title="0">36</i>'
    contains page.html 'Not covered: all other cases with n = 1 to 14, and any case above n = 14.'
    contains page.html 'uniform, nearly-sorted'
    contains <(attention) 'rules was not checked'

    expect 0 permgame verify --solvers sliced,gambit --exhaustive 2 --random 40 --n 12 --json verify.json
    expect 0 permgame report verify.json -o page.html
    equal "$(boxes sliced), $(boxes Cross-checked)" 'all 1 all 2 some 12, '
    contains <(attention) 'No independent check: 43 cases'

    echo '1 3 2 1 3' >cases.txt
    permgame verify --input cases.txt --json verify.json >/dev/null
    expect 0 permgame report verify.json -o page.html
    contains page.html 'cases.txt</td><td>1</td>'
}

test_a_finding_is_drawn_with_its_reason() {
    expect 0 permgame report "$SAMPLES/0.1.0/check.json" -o page.html
    equal "$(grep -o 'cx="[0-9.]*" cy="[0-9.]*"' page.html | tr -d '"cxy=' | paste -sd /)" \
        '41.5 41.5/83.0 83.0/124.5 124.5'
    contains page.html 'Bob has a reply to each'

    jq '.finding.stderr = "one\\ntwo" | .message = "crash\n\nIts stderr:\n  one\n  two\n"' \
        "$SAMPLES/0.1.0/check.json" >crash.json
    expect 0 permgame report crash.json -o page.html
    equal "$(grep two page.html)" '  two'

    # Of a long batch, only the cases that are known to fail.
    jq '.command = "fuzz" | .fuzz = {runs: 12345, edges: 67} | .finding += {headline: "wrong", reason: "<why>",
        cases: [range(50) | [2, 1]], expected: [range(50) | "Alice"],
        actual: [range(50) | if . == 6 then "Bob" else "Alice" end]}' \
        "$SAMPLES/0.1.0/check.json" >fuzz.json
    expect 0 permgame report fuzz.json -o page.html
    equal "$(grep -o 'Case [0-9]*:' page.html | paste -sd ' ')" 'Case 7:'
    contains page.html '<pre>&lt;why&gt;</pre>'
    contains page.html 12,345
    jq '.finding += {actual: [], passes_alone: true}' fuzz.json >last.json
    expect 0 permgame report last.json -o page.html
    equal "$(grep -o 'Case [0-9]*:' page.html)" 'Case 50:'
    contains <(sed '/class="cases"/q' page.html) '<p>The last case passes alone'
}

test_a_folder_is_a_table_whose_rows_lead_to_their_findings() {
    jq '{format, command, verdict, left_out: [{name: "notes.txt", reason: "no language"}], solutions: [
        {name: "a.c", verdict: "pass", rank: 1, program: {timed_seconds: 0.25}, warnings: ["slow"]},
        . + {name: "<b>.py", rank: null},
        {name: "a/very/long/path/to/the_file_that_fails.c", verdict: "build-error",
         message: "no\nsemicolon"}]}' "$SAMPLES/0.1.0/check.json" >folder.json
    expect 0 permgame report folder.json -o page.html
    equal "$(grep -oP 'href="#\K[^"]*' page.html | sort)" "$(grep -oP ' id="\K[^"]*' page.html | sort)"
    equal "$(grep -c 'href="#' page.html)" 3
    expect 0 permgame report folder.json "$SAMPLES/0.1.0/census.json" -o page.html
    equal "$(attention | grep ^folder)" "folder.json wrong-answer: 1 of 3 solutions passed, 2 failed, 1 left out
folder.json See &lt;b&gt;.py, a/very/long/path/to/the_file_that_fails.c
folder.json Left out: notes.txt: no language
folder.json See a.c"
    local words
    for words in '250 ms' '>3 2 1</td>' semicolon 'notes.txt: no language' 'path/<wbr>to'; do
        contains page.html "$words"
    done
}

# run_at NAME DATE COMPILER TIME: writes NAME.json.
run_at() {
    { row one "$4" ms && row "only-$1" 1 ms; } |
        CONTEXT="{\"commit\": \"$1\", \"commit_subject\": \"Subject of $1\", \"date\": \"$2\",
            \"compiler\": \"$3\"}" results >"$1.json"
}

# The commits in the history's table, in order.
trend() { grep -oP '"Commit">\K[a-z]+' page.html | xargs; }

test_several_commits_get_a_history() {
    run_at b 2026-01-01T12:00:00+09:00 gcc 4
    run_at c 2026-01-01T11:00:00+00:00 gcc 2
    run_at a 2026-01-02T00:00:00+00:00 clang 3
    expect 0 permgame report a.json b.json c.json -o page.html
    equal "$(trend)" 'b c a'
    contains page.html 'class="changed" d="M316.5' # halfway from the second point to the third
    contains page.html '<td class="words">c</td><td>2.00 ms</td><td>-50.0%</td>'
    contains page.html '<td class="words">a</td><td>3.00 ms</td><td>-</td>'
    contains page.html '"Subject">Subject of c</td><td data-heading="Worst change">-50.0%'
    contains page.html 'compiler changed from gcc to clang'
    contains page.html '-0.1% +0.1%'

    jq '.context.commit_date = "2025-01-02T00:00:00Z"' b.json >late.json
    jq '.context.commit_date = "2025-01-01T00:00:00Z"' c.json >early.json
    expect 0 permgame report late.json early.json -o page.html
    equal "$(trend)" 'c b'

    # Commits of one date go by their place in the history, or else by the date of the run.
    jq '.context.commit_date = "2025-01-02T00:00:00Z"' c.json >tied.json
    expect 0 permgame report tied.json late.json -o page.html
    equal "$(trend)" 'b c'
    jq '.context.commit_count = "9"' tied.json >first.json
    jq '.context.commit_count = "10"' late.json >second.json
    expect 0 permgame report second.json first.json -o page.html
    equal "$(trend)" 'c b'
    expect 0 permgame report a.json a.json -o page.html
    lacks page.html History
}

test_only_the_newest_run_of_a_history_needs_attention() {
    local name seconds=3
    for name in before after; do
        { row startup/a.c/manual_time 1 ms && row largest/a.c/manual_time $seconds s &&
            row solve/a.c/uniform/15/manual_time 1 ms; } |
            CONTEXT="{\"commit\": \"$name\", \"program\": \"a.c\"}" results >$name.json
        seconds=1
    done
    expect 0 permgame report before.json after.json -o page.html
    contains page.html '<title>Benchmarks of a.c over several commits</title>'
    contains page.html '1.5 times the judge'
    expect 0 permgame report after.json before.json -o page.html
    contains page.html 'several commits: needs attention</title>'
    jq '.context.program = "b.c"' after.json >other.json
    expect 0 permgame report before.json other.json -o page.html
    contains page.html 'several commits: needs attention</title>'
}

test_an_input_is_never_overwritten() {
    cp "$SAMPLES/results-1.json" run1
    ln -s run1 link.html
    expect 2 permgame report run1 -o run1
    expect 2 permgame report run1 -o link.html
    cmp run1 "$SAMPLES/results-1.json"
}

test_a_misleading_name_or_other_json_is_pointed_out() {
    expect 0 permgame report "$SAMPLES/results-1.json" -o r.md
    contains err 'r.md holds HTML'
    local content
    for content in '[1]' '{"name": "package"}'; do
        echo "$content" >other.json
        expect 2 permgame report other.json -o page.html
        grep -Eq -- '--json or|check, fuzz, verify' err
    done
}

test_the_main_chart_stands_alone() {
    expect 0 permgame report "$SAMPLES/results-1.json" -o chart.svg
    equal "$(xmllint --xpath 'count(//*[local-name() = "polyline"])' chart.svg)" 2
    row other 1 ms | results >other.json
    expect 2 permgame report other.json -o chart.svg
}

test_bad_input_leaves_no_page() {
    census 5 >census.json
    echo '{"format": 1, "command": "verify"}' >verify.json
    jq '.benchmarks[1].status = "odd"' "$SAMPLES/comparison-1.json" >odd.json
    jq '.format = 2' "$SAMPLES/comparison-1.json" >later.json
    jq '.format = 2' "$SAMPLES/0.1.0/check.json" >newer.json
    jq '.finding.cases = [[1, 1]]' "$SAMPLES/0.1.0/check.json" >repeated.json
    jq '.solutions = [{}]' "$SAMPLES/0.1.0/check.json" >nameless.json
    echo '{"name": "package"}' >foreign.json
    local file
    for file in foreign census verify odd later newer repeated nameless missing; do
        expect 2 permgame report "$SAMPLES/results-1.json" $file.json -o page.html
        contains err "$file.json: "
    done
    [[ ! -e page.html ]]
}

run_tests
