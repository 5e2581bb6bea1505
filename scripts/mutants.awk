# Lists the mutants of the C files given: one small change to one line of a function each.
#
#     HASH <tab> FILE <tab> LINE <tab> FUNCTION <tab> OLD TEXT <tab> NEW TEXT
#
# The hash leaves out the line number, so a mutant keeps its place in a sample when lines move.

function rule(from, to) {
    FROM[++rules] = from
    TO[rules] = to
}

BEGIN {
    rule(" == ", " != "); rule(" != ", " == ")
    rule(" < ", " <= ");  rule(" <= ", " < ")
    rule(" > ", " >= ");  rule(" >= ", " > ")
    rule(" && ", " || "); rule(" || ", " && ")
    rule(" + ", " - ");   rule(" - ", " + ")
    rule(" += ", " -= "); rule(" -= ", " += ")
    rule(" / ", " * ");   rule(" % ", " / ")
    rule(" << ", " >> "); rule(" >> ", " << ")
    rule(" & ", " | ");   rule(" | ", " & ");   rule(" ^ ", " & ")
    rule(" &= ", " |= "); rule(" |= ", " &= ")
    rule("(!", "(");      rule(" !", " ");      rule("~", "")
    rule("= 0;", "= 1;"); rule("= 1;", "= 0;")
    rule(" true", " false"); rule(" false", " true")
    for (code = 1; code < 128; code++)
        CODE[sprintf("%c", code)] = code
}

function hash(words,    i, sum) {
    for (i = 1; i <= length(words); i++)
        sum = (sum * 48271 + CODE[substr(words, i, 1)]) % 2147483647
    return sum * 48271 % 2147483647
}

function emit(changed,    key) {
    key = FILENAME "\t" function_name "\t" line "\t" changed
    if (!(key in SEEN))
        printf "%010d\t%s\t%d\t%s\t%s\t%s\n", hash(key), FILENAME, FNR, function_name, line, changed
    SEEN[key]
}

# The line with its comments and literals blanked out, so that no rule applies within them.
function code_of(rest,    done, end) {
    while (rest != "" && (in_comment || match(rest, /\/\*|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/))) {
        if (in_comment || substr(rest, RSTART, 1) == "/") {
            if (in_comment)
                RSTART = 1
            end = index(rest, "*/")
            in_comment = !end
            RLENGTH = (end ? end + 2 : length(rest) + 1) - RSTART
        }
        done = done substr(rest, 1, RSTART - 1)
        for (end = 0; end < RLENGTH; end++)
            done = done "@"
        rest = substr(rest, RSTART + RLENGTH)
    }
    return done rest
}

function apply(from, to,    at, found) {
    for (at = 0; (found = index(substr(masked, at + 1), from)) > 0;) {
        at += found
        if (from != " !" || substr(masked, at + 2, 1) != "=")
            emit(substr(line, 1, at - 1) to substr(line, at + length(from)))
    }
}

{
    line = $0
    sub(/^ +/, "", line)
    masked = code_of(line)
}

/^[a-zA-Z].*\(/ && match(masked, /[a-zA-Z_0-9]+\([^(]/) { function_name = substr(masked, RSTART, RLENGTH - 2) }
/^\{/ { in_function = 1 }
/^\}/ { in_function = 0 }

in_function && !/^ *#/ {
    for (r = 1; r <= rules; r++)
        apply(FROM[r], TO[r])
    # A whole statement that calls or assigns is left out.
    if (starts_statement && masked ~ /^[*a-zA-Z_][^ ]*(\(.*| [-+|&^]?= .*|\+\+|--);$/)
        emit(";")
}

{ starts_statement = masked ~ /[;{}@)]$|^else$|^$/ }
