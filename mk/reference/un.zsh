#compdef un
# Completion of un for zsh. A row is CONTEXT|WORD|NEXT|VALUE|HELP.

local -a rows=(
    # @ROWS@
)
local -a row offered
local context=un value ended word help expl
local -i operands=0 failed=1

# Sets `row` to the fields of the row of the word $1 in `context`.
_un_find() {
    row=("${(@s:|:)rows[(r)(${(b)context}|\*)\|${(b)1}\|*]}")
    (( $#row > 1 ))
}

# Offers the words of `context` that match the pattern $1, under the title $2.
_un_offer() {
    for word in ${(M)rows:#(${(b)context}|\*)\|${~1}}; do
        row=("${(@s:|:)word}")
        offered+=("$row[2]${row[5]:+:$row[5]}")
    done
    _describe -t "$2s" "$2" offered && failed=0
}

for word in "${(@Q)words[2,CURRENT-1]}"; do
    if [[ -n $value ]]; then
        value=
    elif [[ -z $ended && $word == -- ]]; then
        ended=1
    elif [[ -z $ended && ($word == -* || $operands == 0) ]] && _un_find "$word"; then
        context=${row[3]:-$context} value=$row[4]
    elif [[ -n $ended || $word != -?* ]]; then
        operands+=1
    fi
done

if [[ -n $value ]]; then
    :
elif [[ -z $ended && $PREFIX == --*=* ]]; then
    _un_find "${PREFIX%%=*}" && value=$row[4]
    compset -P 1 '*='
elif [[ -z $ended && $PREFIX == -* ]]; then
    _un_offer '-*' option
else
    [[ -n $ended || $operands != 0 ]] || _un_offer '[a-z]*' command
    { _un_find "#$((operands + 1))" || _un_find '#*' } && value=$row[4]
fi

case $value in
\=*) _wanted values expl "$row[5]" compadd -- ${=value#\=} && failed=0 ;;
directory) _files -/ && failed=0 ;;
file) _files && failed=0 ;;
text) _message "$row[5]" ;;
esac
return failed
