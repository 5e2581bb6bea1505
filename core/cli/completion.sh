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
    elif [[ $3 =~ ^--[a-z-]+$ ]]; then # such as --metric cpu|real, or --time-limit SECONDS|judge
        "$1" help "$2" | sed -En "s/^  $3 ([A-Z]+\||[a-z]+\|)([a-z|]+)( .*)?$/\1\2/p" |
            tr '|' '\n' | grep '^[a-z]'
    fi
}

# _permgame_solutions PROGRAM WORD: the folders, executables and source files that start with WORD.
_permgame_solutions() {
    local extensions extension file
    extensions=" $("$1" languages | grep -oE ' \.[^ ]+' | tr -d '\n') "
    while IFS= read -r file; do
        extension=.${file##*.}
        if [[ -x $file || $extensions == *" ${extension,,} "* ]]; then printf '%s\n' "$file"; fi
    done < <(compgen -f -- "$2")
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
    # An option's value may be any file, and so may every operand after --input.
    if [[ -z $words && $command =~ ^(check|fuzz|suite|bench|run)$ && $previous != -* &&
        " ${COMP_WORDS[*]} " != *" --input "* ]]; then
        mapfile -t COMPREPLY < <(_permgame_solutions "$program" "$word" 2>/dev/null)
        compopt -o filenames 2>/dev/null || true
    fi
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _permgame permgame
