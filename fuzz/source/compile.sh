# shellcheck shell=bash
# Sourced by scripts/fuzz: makes of a user's file, unchanged, the shared object of solution.h.
#
# One translation unit holds an opening, the user's file and a closing. The opening has all the
# code that a contest's macros (#define int long long) would break. Everything but one symbol is
# hidden, so the solution may call its globals anything.

C_SIGNATURE='char *permutationGame(int arr_count, int *arr)'
CXX_SIGNATURE='string permutationGame(vector<int> arr)'

c_opening() {
    cat <<'EOF'
#include "fuzz/source/solution.h"
#define main permgame_unused_main
EOF
}

c_closing() {
    cat <<'EOF'
#undef call
#undef n
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#pragma clang diagnostic error "-Wint-conversion"
#pragma clang diagnostic error "-Wincompatible-pointer-types"
void permgame_ask(fuzzed_call *call)
{
    permgame_answer(call, permutationGame(call->n, permgame_array(call)));
}
EOF
}

# It takes a vector of any integers, by value or by reference, or else the arguments of C.
cxx_opening() {
    cat <<'EOF'
#include <string>
#include <type_traits>

#include "fuzz/source/solution.h"

template <class Result, class Row>
static void permgame_adapt(Result (*function)(Row), fuzzed_call *call)
{
    typename std::decay<Row>::type row(call->entries, call->entries + call->n);
    permgame_answer(call, std::string(function(static_cast<Row &&>(row))).c_str());
}

template <class Result, class Count, class Entry>
static void permgame_adapt(Result (*function)(Count, Entry *), fuzzed_call *call)
{
    permgame_answer(call, std::string(function(call->n, permgame_array(call))).c_str());
}

#define main permgame_unused_main
EOF
}

cxx_closing() {
    cat <<'EOF'
void permgame_ask(fuzzed_call *permgame_call)
{
    permgame_adapt(permutationGame, permgame_call);
}
EOF
}

# require_complete OBJECT FILE: a shared object links although it calls what nothing defines.
require_complete() {
    local missing
    missing=$(ldd -r "$1" 2>&1 | sed -n 's/^undefined symbol: \([^[:space:]]*\).*/\1/p' |
        grep -Ev '^__(asan|ubsan|sanitizer|sancov)_' | c++filt) || return 0
    [[ -z $missing ]] || die 2 "$2: found no definition of ${missing//$'\n'/, }"
}

# compile_solution FILE DIR: writes DIR/solution.so, or says what is wrong and exits.
compile_solution() {
    local file dir=$2 language signature compiler
    file=$(realpath -- "$1")
    case $1 in
    *.c) language=c signature=$C_SIGNATURE compiler=(clang -x c -std=gnu17) ;;
    *.cc | *.cpp | *.cxx | *.c++ | *.C)
        language=cxx signature=$CXX_SIGNATURE
        compiler=(clang++ -x c++ -std=gnu++20 -D_GLIBCXX_ASSERTIONS -Wno-register -Wno-c++11-narrowing)
        ;;
    *) die 2 "$1: expected C (.c) or C++ (.cpp, .cc, .cxx); 'permgame check' takes any language" ;;
    esac

    # Names that C++20 took, such as ranges and lerp, clash with some older solutions.
    if [[ $language == cxx ]] && ! "${compiler[@]}" -w -fsyntax-only "$file" 2>/dev/null &&
        "${compiler[@]}" -std=gnu++14 -w -fsyntax-only "$file" 2>/dev/null; then
        compiler+=(-std=gnu++14)
    fi
    "${language}_opening" >"$dir/opening.h"
    "${language}_closing" >"$dir/closing"
    if ! "${compiler[@]}" -Wno-everything -g -O1 -fno-omit-frame-pointer -fPIC -fvisibility=hidden \
        -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
        -fno-sanitize-coverage=trace-cmp -iquote "$ROOT" -include "$dir/opening.h" -include "$file" \
        -c "$dir/closing" -o "$dir/solution.o" 2>"$dir/errors"; then
        quietly "${compiler[@]}" -w -fsyntax-only "$file" || die 2 "$1 does not compile"
        grep -qE "(undeclared identifier|declaration of function) 'permutationGame'" "$dir/errors" &&
            die 2 "$1: found no function permutationGame, expected $signature." \
                "For a whole program, use 'permgame check'"
        die 2 "$1: found a permutationGame of another type, expected $signature"
    fi
    quietly "${compiler[0]}" -shared -fPIC -fvisibility=hidden -o "$dir/solution.so" \
        "$dir/solution.o" -x c "$ROOT/fuzz/source/solution.c" -lm ||
        die 2 "$1 does not link"
    require_complete "$dir/solution.so" "$1"
}

# A note for a finding.
explain_solution() {
    grep -qE '\bmain\s*\(' -- "$1" || return 0
    printf "The file's main was not run. If it prepares what permutationGame needs, move that into\n"
    printf "the function, or use 'permgame check'.\n"
}
