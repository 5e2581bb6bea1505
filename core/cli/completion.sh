# shellcheck shell=bash
# Bash completion for permgame. Every word comes from the program's own help and listings.

# _permgame_words PROGRAM COMMAND PREVIOUS_WORD WORD: what may stand there. Nothing means files.
_permgame_words() {
    if [[ -z $2 ]]; then
        "$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
        printf '%s\n' --help --version
    elif [[ $4 == -* ]]; then
        "$1" help "$2" | sed -En 's/^  (-., )?(--[a-z_-]+=?).*/\2/p'
    elif [[ $3 == --family ]]; then
        "$1" families | sed '1d; s/ .*//'
    elif [[ $3 == --solver || $3 == --solvers ]]; then
        "$1" solvers | sed '1d; s/ .*//'
    elif [[ $3 =~ ^--[a-z-]+$ ]]; then # such as --metric cpu|real
        "$1" help "$2" | sed -En "s/^  $3 ([a-z]+(\|[a-z]+)+)( .*)?$/\1/p" | tr '|' '\n'
    fi
}

_permgame() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command='' listed=''
    COMPREPLY=()
    if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != help ]]; then
        command=${COMP_WORDS[1]}
    fi
    [[ $command != -* ]] || command=solve
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]] || return 0 # another program's arguments
    [[ $word != *,* ]] || listed=${word%,*},
    local words
    words=$(_permgame_words "$program" "$command" "$previous" "$word" 2>/dev/null) || true
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${word##*,}" || true)
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _permgame permgame
