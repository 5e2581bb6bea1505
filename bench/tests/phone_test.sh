#!/usr/bin/env bash
# Each kind of page, loaded in Chromium at a phone's width: nothing may overflow or be cut off.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

LONG=a_very_long_name_that_has_no_spaces_in_it_and_goes_on_and_on_for_ever

# Writes a page of each kind, and prints their names.
write_pages() {
    local solver n index
    for solver in rules memo bitmask bottomup simd sliced table gambit "${LONG:0:60}"; do
        for n in 6 15 24; do row "solve/$solver/uniform/$n" "$((n ** ${#solver} % 99991 + 1))" us; done
    done | results | jq --arg long "$LONG" \
        '.profile = [{name: "a.c", function: $long, file: $long, instructions: 1e12}]' >bench.json
    for index in {10..24}; do
        row "solve/${LONG:0:60}/uniform/15" "$((index < 17 ? 100 : 110))" ms |
            CONTEXT="{\"commit\": \"${index}3456789abc\", \"commit_subject\": \"Mend $LONG\"}" \
                results >"history-$index.json"
    done
    jq --arg long "$LONG" '.benchmarks[0] += {name: $long, memory: {old: 1e6, new: 2e6}} |
        .profile = [{name: "a.c", function: $long, file: $long, old: 1e12, new: 2e12}]' \
        "$SAMPLES/comparison-1.json" >compare.json
    jq --arg long "$LONG" '.commits = [range(20) as $i | .benchmarks[$i % 2] +
        {commit: "0123456789", subject: "Mend \($long)"}]' "$SAMPLES/comparison-1.json" >range.json
    jq --arg long "$LONG" '.message = "crash in \($long)\nThe cause is \($long)\n\n\($long)"' \
        "$SAMPLES/0.1.0/check.json" >check.json
    jq --arg long "$LONG" '{format, command, verdict, left_out: [{name: $long, reason: "unknown"}],
        solutions: [. + {name: $long}, {name: "a.c", verdict: "pass", rank: 1,
        program: {timed_seconds: 0.25, peak_memory_bytes: 1e8, entry: "function"}}]}' \
        check.json >folder.json
    cp "$SAMPLES/0.1.0/census.json" .
    cp "$SAMPLES/latest/folder.json" folder-of-seven.json
    permgame verify --exhaustive 5 --random 100 --json verify.json >/dev/null
    permgame check --exhaustive 4 --json pass.json -- permgame solve >/dev/null
    jq '.command = "fuzz" | .fuzz = {runs: 12345, edges: 67}' pass.json >fuzz.json
    local kind
    for kind in bench history compare range check pass fuzz folder census verify; do
        permgame report "$kind"*.json -o "$kind.html"
        echo "$kind.html"
    done
}

# faults_of PAGE...: a line for each fault, and then "checked N".
faults_of() {
    local options=(--headless --disable-gpu --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --allow-file-access-from-files)
    ((EUID != 0)) || options+=(--no-sandbox) # Chromium does not start as root otherwise
    {
        echo '<!DOCTYPE html><pre id="faults"></pre>'
        printf '<iframe src="%s" width="390" height="800" scrolling="no"></iframe>\n' "$@"
        echo "<script src=\"file://$SOURCE_DIR/bench/tests/phone_faults.js\"></script>"
    } >frames.html
    chromium "${options[@]}" --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/frames.html" 2>log |
        sed -n '/<pre id="faults">/,/<\/pre>/p' | sed 's/.*<pre id="faults">//; s/<\/pre>.*//'
}

test_every_kind_of_page_fits_a_phone() {
    command -v chromium >/dev/null || skip 'needs chromium'
    [[ -z $SANITIZE ]] || skip 'the pages are the same without a sanitizer'
    local pages
    write_pages >pages
    mapfile -t pages <pages
    # Four pages with a fault each show that the check can fail.
    echo "<p style='white-space: nowrap'>$LONG $LONG" >wide.html
    echo "<div style='width: 50px; overflow: hidden'>$LONG</div>" >cut.html
    echo '<svg viewBox="0 0 50 20" width="50"><text y="15">too long a label</text></svg>' >label.html
    echo '<table style="border-spacing: 0"><td style="padding: 0">1 ms<td style="padding: 0">2 ms' >close.html
    faults_of "${pages[@]}" wide.html cut.html label.html close.html >out
    equal "$(cut -d : -f 1 out | uniq | xargs)" 'wide.html cut.html label.html close.html checked 14'
}

run_tests
