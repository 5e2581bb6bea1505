# For scripts/fuzz --coverage: prints the lines that were never run, and the reason for each function.
# The first file has the reasons, and the second is llvm-cov's export in the format of lcov.
# `root` is the project's folder, with a slash at its end. Exits with 1 if a reason is missing.

# A paragraph of the first file is one or more patterns for "FILE: FUNCTION", and then their reason.
FILENAME == ARGV[1] {
    if ($0 == "")
        paragraph++
    else if ($0 ~ /^core\//)
        PARAGRAPH_OF["^(" $0 ")$"] = paragraph
    else
        REASON[paragraph] = REASON[paragraph] $0 "\n"
    next
}

{ split(substr($0, 4), field, ",") }

/^SF:/ {
    path = substr($0, 4)
    split("", SOURCE)
    split("", STARTS)
    for (number = 1; (getline SOURCE[number] <path) > 0; number++) {}
    close(path)
}

# A static function's name starts with its file, and a kernel's ends with its width.
/^FN:/ {
    gsub(/^.*:|_[0-9]+$/, "", field[2])
    STARTS[field[1]] = field[2]
}

/^DA:/ && SOURCE[field[1]] !~ /^#define/ {
    total++
    if (field[1] in STARTS)
        place = substr(path, length(root) + 1) ": " STARTS[field[1]]
    if (field[2] > 0)
        next
    group = "none"
    for (pattern in PARAGRAPH_OF)
        if (place ~ pattern)
            group = PARAGRAPH_OF[pattern]
    if (place != last_place)
        LINES[group] = LINES[group] "  " place "\n"
    last_place = place
    LINES[group] = LINES[group] sprintf("  %6d  %s\n", field[1], SOURCE[field[1]])
    unreached++
    unexplained += group == "none"
}

END {
    for (group = 0; group <= paragraph; group++)
        if (group in LINES)
            printf "%s%s\n", REASON[group], LINES[group]
    if (unexplained)
        printf "These need an input in a corpus, or a reason in fuzz/unreached.txt:\n%s\n", LINES["none"]
    printf "The corpora reach %d of %d lines. Of the other %d, %d have no reason.\n",
        total - unreached, total, unreached, unexplained
    exit unexplained > 0
}
