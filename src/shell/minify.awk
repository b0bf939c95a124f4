# Usage: awk -f minify.awk FILE.py FILE.py
# Prints the same program without comments, annotations or spare spaces, and with short names.
# It knows only the Python of this directory: no escaped quote, and signatures on one line.
#
# The first reading finds the names that the file binds. One stays as it is if it also stands in an
# f-string or is listed below, as a keyword or a method of the standard library's objects.

BEGIN {
    LETTERS = "etaoinsrlcdmpuhgvwyxkjqzETAOINSRLCDMPUHGVWYXKJQZ"
    WORD = "[A-Za-z_][A-Za-z0-9_]*"
    for (i = split("_ __init__ def None accept flush main read send", words); i > 0; i--)
        kept[words[i]] = 1
}

function short_name(number) {
    return substr(LETTERS, number % length(LETTERS) + 1, 1) \
        (number < length(LETTERS) ? "" : int(number / length(LETTERS)))
}

function drop_annotations(line) {
    if (line ~ /^ *def /) {
        sub(/ -> .*/, "", line)
        while (gsub(/\[[^][]*\]/, "", line))
            continue
        gsub(/: [^,)=]*/, "", line)
        return line ":"
    }
    if (line ~ /^ *[a-z_.]+: /)
        sub(/: [^=]*/, "", line)
    return line
}

# Cut the next token off `rest`: a string, a word or a number, or one character.
function next_token(    token) {
    if (!match(rest, /^(rb|b|f)?("[^"]*"|'[^']*')/) && !match(rest, /^[A-Za-z0-9_]+/))
        RLENGTH = 1
    token = substr(rest, 1, RLENGTH)
    rest = substr(rest, RLENGTH + 1)
    return token
}

function survey(line,    token, before, binds) {
    for (rest = line; rest != ""; before = before token) {
        token = next_token()
        if (token ~ /^f"/) {
            for (i = split(token, words, /[^A-Za-z0-9_]+/); i > 0; i--)
                kept[words[i]] = 1
        } else if (token ~ "^" WORD "$") {
            binds = line ~ /^ *def / || before ~ /(class|for|as) $/ || rest ~ /^(, [a-z_]+)* ?:?= /
            if (binds)
                bound[token] = 1
        }
    }
}

function shorten(line,    token, out) {
    for (rest = line; rest != ""; out = out token) {
        token = next_token()
        depth += (token ~ /^[[({]$/) - (token ~ /^[])}]$/)
        if (token == " " && !(out ~ /[A-Za-z0-9_"]$/ && rest ~ /^[A-Za-z0-9_]/)) {
            token = ""
        } else if (token in bound && !(token in kept) && out !~ /(^|[^a-z])os\.$/) {
            if (!(token in renamed))
                renamed[token] = short_name(renamings++)
            token = renamed[token]
        }
    }
    return out
}

in_docstring || /^ *"""/ {
    in_docstring = (in_docstring + gsub(/"""/, "")) % 2
    next
}
/^ *(#|$)/ || /TYPE_CHECKING|^ *from (__future__|typing) / { next }

NR == FNR {
    survey(drop_annotations($0))
    next
}

{
    line = depth ? $0 : drop_annotations($0)
    match(line, /^ */)
    printf "%s", substr(line, 1, depth ? 1 : RLENGTH / 4)
    printf "%s", shorten(substr(line, RLENGTH + 1))
    if (!depth)
        print ""
}
