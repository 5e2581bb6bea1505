#!/usr/bin/env bash
# check, suite, fuzz, bench and compare find the same solutions in a folder, and give each the same
# verdict under the same limits.
# shellcheck source=core/tests/harness.sh
source "$(dirname "$0")/../../core/tests/harness.sh"

# shellcheck source=fuzz/tests/solutions.sh
source "$(dirname "$0")/solutions.sh"

LIMITS=(--time-limit 0.25 --memory-limit 64)

# PATH|VERDICT|a command that makes the path. A verdict of - means that it gets no row.
# shellcheck disable=SC2016
TABLE=(
    'faulty/wrong.c|wrong-answer|on_size_6 "return alice ? \"Bob\" : \"Alice\""'
    'faulty/slow.c|time-limit|on_size_6 "while (clock() < 0.6 * CLOCKS_PER_SEC) {}"'
    'faulty/forking.c|time-limit|on_size_6 "if (fork() == 0) for (note_process(); ; ) {} pause()"'
    'faulty/hungry.c|memory-limit|on_size_6 "static char *volatile held; if (!held) memset(held = malloc(80 << 20), 1, 80 << 20)"'
    'faulty/flooding.c|output-limit|on_size_6 "static char line[1 << 16]; for (;;) fwrite(line, 1, sizeof line, stdout)"'
    'faulty/always-killed.c|crash|on_size_6 "raise(SIGKILL)"'
    'faulty/needs-newline.c|crash|with_main "" "if (getchar() == EOF) abort()"'
    'faulty/reads-a-file.c|bad-output|with_main "freopen(\"in.txt\", \"r\", stdin)"'
    'faulty/typo.c|build-error|echo "int main( {"'
    'faulty/bob|wrong-answer|author src/main.c "return alice ? \"Bob\" : \"Alice\""'
    'faulty/b.swift|incomplete|echo "print(1)"'

    'untried/reference.c|pass|on_size_6 "if (mkdir(\"$PWD/killed\", 0777) == 0) raise(SIGKILL)"'
    'untried/Main.hs|incomplete|echo "main = return ()"'
    'untried/test.c|incomplete|on_size_6'
    'untried/bob.py.txt|incomplete|echo "print(input())"'
    'untried/cy|incomplete|files main.swift'
    'untried/dee|incomplete|files essay.pdf'

    'awkward/leaving.c|pass|on_size_6 "static int done; if (!done++ && fork() == 0) { setsid(); note_process(); pause(); } usleep(done == 1 ? 5000 : 0)"'
    'awkward/kim|pass|author main.c "" && files pyvenv.cfg bin/activate_this.py lib/python3/site-packages/main.py brute.py tests/main.c'
    'awkward/notes.txt|-|echo "Alice is first"'
    'awkward/test_game.py|-|echo "import game; assert game.wins([2, 1])"'
    'awkward/game.h|-|echo "int wins(int set);"'
    'awkward/include|-|files game.h'
    'awkward/cases|-|files 1.in 1.ans'
    'awkward/tests|-|files main.c'
    'awkward/venv|-|files pyvenv.cfg bin/activate_this.py'
)

# The makers print a file, or fill the folder $path.
on_size_6() {
    printf '#include <%s.h>\n' signal stdio stdlib string sys/stat time unistd
    cat <<END
static void note_process(void) {
    FILE *list = fopen("$PWD/processes", "a");
    fprintf(list, "%d\n", getpid());
    fclose(list);
}
static signed char memo[1 << 15];
static int wins(const int *a, int set) {
    int falls = 0, won = 0;
    if (memo[set]) return memo[set] > 0;
    for (int rest = set; (rest & (rest - 1)) && !falls; rest &= rest - 1)
        falls = a[__builtin_ctz(rest)] > a[__builtin_ctz(rest & (rest - 1))];
    for (int rest = set; falls && rest && !won; rest &= rest - 1)
        won = !wins(a, set ^ (rest & -rest));
    memo[set] = won ? 1 : -1;
    return won;
}
char *permutationGame(int n, int *a) {
    memset(memo, 0, 1 << n);
    const int alice = wins(a, (1 << n) - 1);
    if (n == 6) { ${1:-}; }
    return alice ? "Alice" : "Bob";
}
END
}

# with_main FIRST [LAST]: statements before and after the cases.
with_main() {
    on_size_6
    cat <<END
int main(void) {
    int t = 0, n, a[15];
    $1;
    for (scanf("%d", &t); t-- > 0 && scanf("%d", &n) == 1; puts(permutationGame(n, a)))
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    ${2:-};
}
END
}

files() {
    local file
    for file; do
        mkdir -p "$(dirname "$path/$file")"
        echo 'print(input()) # scanf(' >"$path/$file"
    done
}

author() { files "$1" && on_size_6 "$2" >"$path/$1"; }

# Each of these runs a command on a folder, and puts a line "PATH VERDICT" for each row in ./rows.
by_check() {
    expect "$2" permgame check "$1" --exhaustive 4 --random 300 --n 6 --shrink-time 0 "${LIMITS[@]}" --json r.json
    jq -r '.solutions[] | "\(.name) \(.verdict)"' r.json >rows
}

by_fuzz() {
    expect "$2" permgame fuzz "$1" --time 0 --seed 1 --shrink-time 0 "${LIMITS[@]}" --json r.json
    jq -r '.solutions[] | "\(.name) \(.verdict)"' r.json >rows
}

by_suite() {
    expect "$2" permgame suite "$1" -o "suite-$1" --time 0.01 "${LIMITS[@]}"
    awk -v row="^$1/[^ :]*  " '$0 ~ row { print $1, $2 }' out >rows
}

by_bench() {
    expect "$2" permgame bench "$1" --n 6 --solvers bottomup --benchmark_min_time=1x "${LIMITS[@]}" --benchmark_out=r.json
    jq -r '.solutions[] | "\(.path) \(.verdict // "pass")"' r.json >rows
}

# The old folder has a right namesake of some, and the rest are added.
by_compare() {
    mkdir -p old
    on_size_6 | tee old/{wrong,slow,needs-newline,typo}.c >old/leaving.c
    expect "$2" permgame compare old "$1" --family uniform --n 6 --cases 5 --rounds 2 --allow '*' --ci "${LIMITS[@]}" --json r.json
    jq -r --arg folder "$1" '.benchmarks[] | select(.status != "removed") | "\($folder)/\(.name | split("/")[0]) " +
        if .status == "invalid" then "incomplete"
        elif .status != "failed" and .status != "answers-differ" then "pass"
        else .detail | (capture("(?<is>wrong-answer|bad-output|crash|[a-z]+-limit): ").is // "build-error") end' r.json >rows
}

agrees() {
    local row path verdict maker folder
    for row in "${TABLE[@]}"; do
        IFS='|' read -r path verdict maker <<<"$row"
        mkdir -p "${path%/*}"
        eval "$maker" >made
        [[ -d $path ]] || mv made "$path"
        [[ $verdict == - ]] || echo "$path $verdict" >>"${path%/*}.rows"
    done
    for folder in faulty=1 untried=3 awkward=0; do
        "$1" "${folder%=*}" "${folder#*=}"
        equal "$(sort rows)" "$(sort "${folder%=*}.rows")"
    done
    [[ -d killed ]]
    all_gone processes
}

test_check() { agrees by_check; }
test_suite() { agrees by_suite; }
test_bench() { agrees by_bench; }
test_compare() { agrees by_compare; }

test_fuzz() {
    need_libfuzzer
    agrees by_fuzz
}

run_tests
