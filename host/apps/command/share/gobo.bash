# Bash completion for gobo. Options and task types come from the command itself.

# What the help of COMMAND ($2) calls the value of OPTION ($3), such as FILE; nothing for a flag.
_gobo_value_of() {
    "$1" "$2" --help 2>/dev/null | sed -n "s/^  \(-., \)\{0,1\}$3 \([^ ]\{1,\}\).*/\2/p"
}

_gobo_types() {
    "$1" list 2>/dev/null | sed -n 's/^\([a-z0-9_.]\{1,\}\):.*/\1/p'
}

_gobo() {
    local gobo=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words= files=
    [[ $command == dev ]] && command=view
    [[ $previous == -o ]] && previous=--output
    local value=
    [[ $previous =~ ^--[a-z-]+$ ]] && value=$(_gobo_value_of "$gobo" "$command" "$previous")

    if ((COMP_CWORD == 1)); then
        words='render view run graph list new dev check install uninstall --help --version'
    elif [[ $value ]]; then
        case $previous in
        --graph) words='default volumetric traced studio demo minimal image' files=-f ;;
        --add) words=$(_gobo_types "$gobo") files=-f ;;
        --env) words=none files=-f ;;
        --format | --depth | --lang | --kind) words=${value//|/ } ;;
        *) case $value in DIR) files=-d ;; *FILE* | *IMAGE | *PATH) files=-f ;; esac ;;
        esac
    elif [[ $word == -* ]]; then
        words=$("$gobo" "$command" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif [[ $command == list ]]; then
        words=$(_gobo_types "$gobo") files=-f
    elif [[ $command == uninstall ]]; then
        words=$("$gobo" list 2>/dev/null | sed -n '/^Installed in /,$s/^  //p')
    elif [[ $command != new ]]; then
        files=-f
    fi

    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$word"
        [[ -z $files ]] || compgen "$files" -- "$word"
    )
}

complete -o filenames -F _gobo gobo
