#!/usr/bin/env bash
# permgame compare on stored results.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

compare() { expect "$1" permgame compare old.json new.json --json c.json "${@:2}"; }

test_added_and_removed_are_listed() {
    row gone 1 ms | results >old.json
    row fresh 1 ms | results >new.json
    compare 2
    contains err 'only old: gone'
    contains err 'only new: fresh'
    { row gone 1 ms && row kept 1 ms; } | results >old.json
    { row kept 1 ms && row fresh 1 ms; } | results >new.json
    compare 0
    json c.json '[.benchmarks[] | .name + " " + .status]' '["gone removed","kept same","fresh added"]'
}

test_an_added_benchmark_must_have_run() {
    row kept 1 ms | results >old.json
    { row kept 1 ms && row fresh 0 ms; } | results >new.json
    compare 3
    { row kept 1 ms && row fresh 1 ms '{"skipped": true}'; } | results >new.json
    compare 3
    expect 0 permgame compare new.json old.json
    { row kept 1 ms && row fresh 1 ms '{"error_occurred": true}'; } | results >new.json
    compare 1
    row fresh 0 ms | results >new.json
    compare 2
}

test_a_long_name_can_be_allowed() {
    local stem
    stem=$(printf 'a%.0s' {1..63})
    row "${stem}/long" 1 ms | results >old.json
    row "${stem}/long" 2 ms | results >new.json
    compare 0 --allow "other,${stem}/long"
    compare 1 --allow "${stem}*/short"
}

test_threads_across_google_benchmark_1_9() {
    local recent='{"library_version": "v1.10.0"}'
    row a 1 ms '{"threads": 2}' | results >old.json
    row a 2 ms '{"threads": 2}' | CONTEXT=$recent results >new.json
    compare 3
    contains out 'divides real time'
    compare 1 --metric cpu
    row a 1 ms '{"threads": 2}' | CONTEXT='{"library_version": "v1.9.5"}' results >old.json
    compare 1
    local version
    for version in v1.8.3 v1.9.4; do
        row a 1 ms '{"threads": 2, "items_per_second": 20}' |
            CONTEXT="{\"library_version\": \"$version\"}" results >old.json
        row a 1 ms '{"threads": 2, "items_per_second": 5}' | CONTEXT=$recent results >new.json
        compare 3
        json c.json '.benchmarks[0].status' not-comparable
    done
}

test_files_of_google_benchmark_1_4() {
    local time
    for time in 1 2; do
        { row a $time ms && row a_mean 9 ms && row a_median 9 ms && row a_stddev 0 ms; } |
            jq -c 'del(.run_name, .run_type)' | results >$time.json
    done
    expect 0 permgame compare 1.json 1.json --json c.json
    json c.json '[.benchmarks[] | .name, .samples]' '["a",3]'
    expect 1 permgame compare 1.json 2.json
}

test_a_rate_that_does_not_follow_the_time() {
    row a 1 ms '{"iterations": 900, "bytes_per_second": 50}' | results >old.json
    row a 3 ms '{"iterations": 300, "bytes_per_second": 50}' | results >new.json
    compare 1
    contains out ' +200.0% '
    contains out 'the rate does not follow'
    row a 3 ms '{"iterations": 900, "bytes_per_second": 50}' | results >new.json
    compare 3
    contains out 'the rate and the time disagree'
}

test_benchmarks_that_share_a_name_stay_apart() {
    { row a 1 ms '{"family_index": 0}' && row a 1 ms '{"family_index": 1}'; } | results >old.json
    { row a 0.4 ms '{"family_index": 7}' && row a 1.2 ms '{"family_index": 6}'; } | results >new.json
    compare 1
    json c.json '[.benchmarks[] | .name + " " + .status]' '["a slower","a #2 faster"]'
}

test_clocks_that_disagree_are_noted() {
    row a 2 ms | results >old.json
    jq '.benchmarks[].real_time *= 6' old.json >new.json
    compare 0
    contains out 'the clocks disagree: real time changed by +500.0%'
    jq '.benchmarks[].real_time *= 1.2' old.json >new.json
    compare 0
    lacks out disagree
}

test_what_both_sides_skip_is_no_part_of_the_verdict() {
    local skip='{"error_occurred": true, "error_message": "no device"}'
    { row a 1 ms && row b 0 ms "$skip"; } | results | tee old.json >new.json
    compare 0
    json c.json '[.benchmarks[].status]' '["same","skipped"]'
    sed -i 's/no device/wrong sum/' new.json
    compare 1
    row b 0 ms "$skip" | results | tee old.json >new.json
    compare 3
}

test_more_memory_is_a_finding_only_if_asked() {
    row a 1 ms '{"memory": 4096}' | results >old.json
    row a 1 ms '{"memory": 8192}' | results >new.json
    compare 0
    contains out '8.0 KiB (+100.0%)'
    compare 0 --memory-threshold 101
    compare 0 --memory-threshold 50 --allow a
    compare 1 --memory-threshold 50 --junit c.xml
    json c.json '[.verdict, .benchmarks[0].status, .benchmarks[0].memory.old]' \
        '["regression","more-memory",4096]'
    equal "$(xmllint --xpath 'count(//testcase/failure)' c.xml)" 1
    row a 1 ms | results >old.json
    compare 0 --memory-threshold 50
    contains out 'Memory is not compared'
}

test_ci_excuses_noise_but_not_what_would_come_back() {
    row a 1 ms | results >old.json
    { row a 0.5 ms && row a 2 ms; } | results >new.json
    compare 0 --ci --junit c.xml
    contains err 'no verdict'
    json c.json '[.verdict, .benchmarks[0].status]' '["incomplete","noisy"]'
    equal "$(xmllint --xpath 'count(//testcase/skipped)' c.xml)" 1
    row a 2 ms | sed -n 1p | results >new.json
    compare 3 --ci --junit c.xml
    equal "$(xmllint --xpath 'count(//testcase/error)' c.xml)" 1
    row a 2 ms | results >new.json
    compare 1 --ci
}

test_quiet_keeps_the_findings_and_verbose_unfolds_the_rest() {
    local index
    for index in {1..21}; do row "steady$index" 1 ms; done >rows
    { cat rows && row rising 1 ms; } | results >old.json
    { cat rows && row rising 2 ms; } | results >new.json
    compare 1 -q --markdown c.md
    equal "$(cut -d ' ' -f 1 out | xargs)" 'Benchmark rising Regression:'
    contains c.md steady21
    compare 1
    lacks out steady21
    compare 1 -v
    contains out steady21
    equal "$(tail -n 1 out)" 'Regression: 1 slower, 21 same (threshold 5%)'
}

test_the_files_of_every_release_open() {
    local file
    for file in "$SAMPLES"/0.*/bench*.json; do
        expect 0 permgame compare "$file" "$file" --threshold 50 --ci --json c.json
        json c.json '[.benchmarks[].change] | unique' '[0]'
        expect 0 permgame report "$file" -o chart.svg
    done
    expect 0 permgame report "$SAMPLES"/0.*/{bench*,compare}.json "$SAMPLES"/0.1.0/census.json \
        "$SAMPLES"/0.3.0/range.json -o page.html
    local words
    for words in 'No regression: 1 faster' +230.6% is_increasing 'it got worse at 063e7c0' \
        solve/good.c/uniform; do
        contains <(words_of page.html) "$words"
    done
}

test_an_input_is_never_overwritten() {
    row a 1 ms | results | tee old.json >new.json
    expect 2 permgame compare old.json new.json --json ./new.json
    compare 2 --markdown old.json
    cmp old.json new.json
}

test_units_and_small_times() {
    { row a 900 us && row b 2.2 ns; } | results >old.json
    { row a 1.0 ms && row b 2.9 ns; } | results >new.json
    compare 1
    contains out ' +11.1% '
    contains out ' +31.8% '
    contains out 'at different times'
    compare 0 --threshold 40
    compare 1 --allow a
    compare 0 --allow 'x,[ab]'
}

test_what_is_no_measurement_never_passes() {
    local time
    row a 5 ms | results >good.json
    for time in 0 -1 NaN Infinity -Infinity; do
        sed -E "s/(_time\": )5,/\1$time,/" good.json >bad.json
        expect 3 permgame compare good.json bad.json
        expect 3 permgame compare bad.json good.json
        lacks out faster
    done
    cp good.json old.json
    row a 1 ms '{"skipped": true, "skip_message": "no GPU"}' | results >new.json
    compare 3
    contains out 'no GPU'
    row a 1 ms '{"error_occurred": true, "error_message": "wrong sum"}' | results >new.json
    compare 1
    contains out 'wrong sum'
    expect 3 permgame compare new.json old.json
}

test_a_gain_does_not_hide_a_loss() {
    local name
    for name in a b c d e f g h; do row $name 1 ms; done | results >old.json
    jq '(.benchmarks[] | select(.name == "b").cpu_time) *= 1.3 |
        (.benchmarks[] | select(.name == "g").cpu_time) *= 0.7' old.json >new.json
    compare 1
    contains out 'Regression: 1 slower, 1 faster, 6 same'
    json c.json .verdict regression
    compare 0 --metric real
}

test_too_few_samples_name_the_option() {
    row a 1 ms | results >old.json
    row a 2 ms | sed -n 1p | results >new.json
    compare 3
    contains out --benchmark_repetitions
    row a 2 ms '{"run_type": "aggregate", "aggregate_name": "mean"}' | results >new.json
    compare 3
    contains out --benchmark_report_aggregates_only
}

test_only_real_samples_count() {
    row 'BM_NaN/Infinity' 1 ms | results >old.json
    {
        row 'BM_NaN/Infinity' 1 ms
        row 'BM_NaN/Infinity' 99 ms '{"run_type": "aggregate", "aggregate_name": "mean"}'
        row 'BM_NaN/Infinity' 1 ms '{"run_type": "aggregate", "aggregate_name": "cv", "x": "N"}'
        echo '{"name": "BM_BigO", "run_name": "BM", "run_type": "aggregate", "aggregate_name": "BigO"}'
        echo '{"name": "BM_RMS", "run_type": "aggregate", "aggregate_name": "RMS", "label": "L"}'
    } | results | sed 's/"N"/NaN/; s/"L"/"\x01\t\xff"/; 1s/^/\xef\xbb\xbf/' >new.json
    compare 0
    json c.json '[.benchmarks[] | .name, .samples]' '["BM_NaN/Infinity",3]'
}

test_other_differences_are_not_blamed_on_the_code() {
    local key
    for key in cpu compiler; do
        row a 1 ms | CONTEXT="{\"$key\": \"one\"}" results >old.json
        row a 2 ms | CONTEXT="{\"$key\": \"two\"}" results >new.json
        compare 3
        contains out "'one' against 'two'"
    done
    row a 1 ms | CONTEXT='{"num_cpus": 2, "caches": [{"size": 64}]}' results >old.json
    sed -E 's/: (2|64)(,?)$/: \1.0\2/' old.json >new.json
    compare 0
    sed 's/: 64$/: 32/' old.json >new.json
    compare 3
    row a 1 ms '{"label": "in:01 out:01"}' | results >old.json
    row a 2 ms '{"label": "in:02 out:02"}' | results >new.json
    compare 3
    contains out 'workloads differ'
    row a 0.5 ms '{"label": "in:01 out:02"}' | results >new.json
    compare 1
    json c.json .verdict wrong-answer
}

test_less_throughput_is_slower() {
    row a 1 ms '{"items_per_second": 2000}' | results >old.json
    row a 1 ms '{"items_per_second": 1000}' | results >new.json
    compare 1
    json c.json '.benchmarks[0] | [.old, .new, .change, .unit]' '[2000,1000,100,"items/s"]'
    expect 0 permgame compare new.json old.json
    contains out '1 faster'
}

test_broken_files_name_the_place() {
    row a 1 ms | results >old.json
    : >new.json
    compare 2
    contains err "new.json:1:1: found the end of the file, expected the '{'"
    head -5 old.json >new.json
    compare 2
    contains err 'new.json:6:1: found the end of the file, expected the rest'
    { echo 'Running ./bench' && cat old.json; } >new.json
    compare 2
    contains err "new.json:1:1: found 'Running ./bench'"
    printf '{\n"é": [NaN, NaN, ?]}' >new.json
    compare 2
    contains err "new.json:2:17: found '?]}'"
    row a 1 weeks | results >new.json
    compare 2
    contains err 'new.json: benchmarks[0]: expected a "time_unit"'
    [[ ! -e c.json ]]
}

test_a_locale_with_decimal_commas() {
    mkdir locales
    printf '%s\n' LC_NUMERIC 'decimal_point "<U002C>"' 'thousands_sep "<U002E>"' 'grouping 3' \
        'END LC_NUMERIC' >source
    localedef -c -i ./source locales/commas 2>/dev/null || true
    local commas=(env -u LC_ALL "LOCPATH=$PWD/locales" LANG=C LC_NUMERIC=commas)
    [[ $("${commas[@]}" locale decimal_point 2>/dev/null) == , ]] || skip "needs localedef"
    row a 2.2 ns | results >old.json
    row a 2.9 ns | results >new.json
    compare 1 --threshold 2.5
    mv out wanted
    expect 1 "${commas[@]}" permgame compare old.json new.json --threshold 2.5 --json commas.json
    cmp out wanted
    cmp commas.json c.json
}

test_names_stay_text() {
    row '<script>a|b"c' 1 ms | results >old.json
    cp old.json new.json
    compare 0 --markdown c.md --junit c.xml
    equal "$(xmllint --xpath 'string(//testcase/@name)' c.xml)" 'compare new.json <script>a|b"c'
    contains c.md '| &#60;script&#62;a\|b"c |'
    json c.json '.benchmarks[0].name' '<script>a|b"c'
    expect 0 permgame report old.json c.json -o page.html
    contains page.html '&lt;script&gt;a|b&quot;c'
    lacks page.html '<script'
}

test_format_1_is_read_and_a_later_one_refused() {
    cp "$SAMPLES/results-1.json" old.json
    jq '.benchmarks[].cpu_time *= 1000' old.json >new.json
    compare 1
    json c.json '[(del(.date, .worst) | keys), (.benchmarks[0] | del(.memory) | keys)]' \
        "$(jq -c '[keys, (.benchmarks[0] | keys)]' "$SAMPLES/comparison-1.json")"
    jq '.context.permgame_format = "2"' old.json >new.json
    compare 2
    contains err 'later release'
}

run_tests
