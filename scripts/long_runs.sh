# shellcheck shell=bash
# Sourced by fuzz, mutate and coverage, after common.sh: their options, and leaving nothing behind.

# Sets WORDS to the arguments, with --name=value and -jN as two words each.
split_options() {
    local word
    WORDS=()
    for word; do
        case $word in
        --*=*) WORDS+=("${word%%=*}" "${word#*=}") ;;
        -j?*) WORDS+=(-j "${word#-j}") ;;
        *) WORDS+=("$word") ;;
        esac
    done
}

# value_of OPTION [VALUE...]
value_of() {
    [[ ${2:-} ]] || die 2 "$1: found nothing, expected a value"
    printf '%s' "$2"
}

# number_of MINIMUM OPTION [VALUE...]
number_of() {
    if [[ ! ${3:-} =~ ^[0-9]{1,10}$ ]] || ((10#$3 < $1 || 10#$3 > 2000000000)); then
        die 2 "$2: found '${3:-}', expected a whole number from $1 to 2000000000"
    fi
    printf '%s' $((10#$3))
}

# Sets `work` to a new directory. However the script ends, its background jobs and that go too.
make_work_directory() {
    work=$(realpath "$(mktemp -d)")
    trap clean_up EXIT
    trap 'exit 130' INT
    trap 'exit 143' TERM
}

clean_up() {
    jobs -pr | xargs -r kill 2>/dev/null || true
    wait
    rm -rf "$work"
}
