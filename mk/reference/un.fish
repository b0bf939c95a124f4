# Completion of un for fish. A row is CONTEXT|WORD|NEXT|VALUE|HELP.

set -g __un_rows \
    # @ROWS@

# Prints the rows of a context whose word matches a regular expression.
function __un_match -a context word
    string match -er -- "^(?:\Q$context\E|\*)\|(?:$word)\|.*" $__un_rows
end

# Prints the fields of a word's row in a context.
function __un_find -a context word
    __un_match $context (string escape --style=regex -- $word) | string split '|'
end

function __un_offer -a context word
    __un_match $context $word | string replace -r '^[^|]*\|([^|]*)\|[^|]*\|[^|]*\|' '$1\t'
end

function __un_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l context un
    set -l operands 0
    set -l value ''
    set -l ended ''
    set -l prefix ''
    set -l row

    for word in $words[2..]
        set row (__un_find $context $word)
        if test -n "$value"
            set value ''
        else if test -z "$ended" -a "x$word" = x--
            set ended 1
        else if test -z "$ended"; and set -q row[2]
            and test $operands = 0 -o "x$(string sub -l 1 -- $word)" = x-
            test -z "$row[3]"; or set context $row[3]
            set value $row[4]
        else if test -n "$ended"; or not string match -qr -- '^-.' $word
            set operands (math $operands + 1)
        end
    end

    if test -n "$value"
    else if test -z "$ended"; and string match -q -- '--*=*' "$current"
        set -l parts (string split -m 1 -- = $current)
        set value (__un_find $context $parts[1])[4]
        set prefix $parts[1]=
        set current $parts[2]
    else if test -z "$ended"; and string match -q -- '-*' "$current"
        __un_offer $context '-[^|]*'
    else
        test -n "$ended" -o $operands != 0; or __un_offer $context '[a-z][^|]*'
        set row (__un_find $context '#'(math $operands + 1); __un_find $context '#*')
        set value $row[4]
    end

    switch "$value"
        case '=*'
            string join \n -- $prefix(string sub -s 2 -- $value | string split ' ')
        case directory
            string join \n -- $prefix(__fish_complete_directories "$current" '')
        case file
            string join \n -- $prefix(__fish_complete_path "$current")
    end
end

complete -c un -f -a '(__un_complete)'
