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
    for words in '<td>400x</td>' '<td>1.5x</td>' '&lt;b&gt;' 'Regression: 1 slower, 1 same' \
        'class="range"' 228,274 62.9%; do
        contains page.html "$words"
    done
    for words in 'src=' 'href=' 'url(' nan; do
        lacks page.html "$words"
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
    local file
    for file in census verify odd later missing; do
        expect 2 permgame report "$SAMPLES/results-1.json" $file.json -o page.html
        contains err "$file.json: "
    done
    [[ ! -e page.html ]]
}

run_tests
