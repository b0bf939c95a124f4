# shellcheck shell=bash
# Completion of un for bash. A row is CONTEXT|WORD|NEXT|VALUE|HELP.

_un_rows=(
    # @ROWS@
)

# Sets the caller's `next` and `value` from the row of the word $1 in its `context`.
_un_find() {
    local row
    for row in "${_un_rows[@]}"; do
        if [[ $row == "$context|$1|"* || $row == "*|$1|"* ]]; then
            IFS='|' read -r _ _ next value _ <<<"$row"
            return 0
        fi
    done
    return 1
}

# Adds the words of the caller's `context` that start with $1: options if it starts with a dash.
_un_offer() {
    local row word
    for row in "${_un_rows[@]}"; do
        if [[ $row == "$context|$1"* || $row == "*|$1"* ]]; then
            word=${row#*|}
            [[ $word == '#'* || ($word == -* && -z $1) ]] || COMPREPLY+=("${word%%|*}")
        fi
    done
}

_un() {
    local context=un next='' value='' operands=0 ended='' word current=$2
    local -a words=()
    local line=${COMP_LINE:0:COMP_POINT} i

    # Bash splits words at = and : too. Join what no white space parts.
    for ((i = 0; i <= COMP_CWORD; i++)); do
        if ((i == 0)) || [[ $line == [[:space:]]* ]]; then
            words+=('')
        fi
        words[${#words[@]} - 1]+=${COMP_WORDS[i]}
        line=${line#"${line%%[![:space:]]*}"}
        line=${line#"${COMP_WORDS[i]}"}
    done

    for word in "${words[@]:1:${#words[@]}-2}"; do
        if [[ $value ]]; then
            value=
        elif [[ ! $ended && $word == -- ]]; then
            ended=1
        elif [[ ! $ended && ($word == -* || $operands == 0) ]] && _un_find "$word"; then
            context=${next:-$context}
        elif [[ $ended || $word != -?* ]]; then
            operands=$((operands + 1))
        fi
    done

    COMPREPLY=()
    word=${words[${#words[@]} - 1]}
    if [[ $value ]]; then
        :
    elif [[ ! $ended && $word == --*=* ]]; then
        _un_find "${word%%=*}"
    elif [[ ! $ended && $word == -* ]]; then
        _un_offer "$word"
    else
        [[ $ended || $operands != 0 ]] || _un_offer "$word"
        _un_find "#$((operands + 1))" || _un_find '#*'
    fi

    case $value in
    =*) mapfile -t COMPREPLY < <(compgen -W "${value#=}" -- "$current") ;;
    directory) compopt -o dirnames ;;
    file)
        if ((${#COMPREPLY[@]} == 0)); then
            compopt -o default
        else
            compopt -o filenames
            mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$current")
        fi
        ;;
    esac
}

complete -F _un un
