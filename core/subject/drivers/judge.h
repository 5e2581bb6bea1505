/*
 * The judge's input and output, for the drivers of C and C++. This comes before the user's text,
 * out of reach of its macros, such as `#define int long long`, and leaves it every usual name.
 */
#include <stdio.h>

static size_t permgame_read(void)
{
    unsigned long number = 0;
    /* NOLINTNEXTLINE(cert-err34-c): the input is our own */
    return scanf("%lu", &number) == 1 ? number : 0;
}

extern char *permgame_getenv(const char *) __asm__("getenv");

/*
 * The function may keep or free its array, as the judge's template never frees it. If the variable
 * asks for it, we free each one after 100 more cases, unless the function is seen to free its own.
 */
static void *permgame_new_row(size_t bytes)
{
    static void *rows[100];
    static size_t count;
    static int frees;
    void **oldest = &rows[count % 100], *row;
    if (count == 0)
        frees = permgame_getenv("PERMGAME_FREE_ROWS") != 0;
    if (frees)
        __builtin_free(*oldest);
    row = __builtin_malloc(bytes);
    if (row == rows[(count++ + 99) % 100])
        frees = 0;
    return *oldest = row;
}

/* With the answers at OUTPUT_PATH, a solution may print what it likes, as at the judge. */
static FILE *permgame_open_output(void)
{
    const char *path = permgame_getenv("OUTPUT_PATH");
    return path ? fopen(path, "w") : stdout;
}

static void permgame_write(FILE *output, const char *answer)
{
    fprintf(output, "%s\n", answer ? answer : "(null)");
}

#ifdef __cplusplus
#include <string>
#include <type_traits>

static void permgame_write(FILE *output, const std::string &answer)
{
    fwrite(answer.data(), 1, answer.size(), output); /* all of it, even past a NUL */
    fputc('\n', output);
}

/* The function may take a vector of any integers, by value or by reference. */
template <class Answer, class Row> static void permgame_ask(Answer (*function)(Row), FILE *output)
{
    typename std::decay<Row>::type row(permgame_read());
    for (auto &entry : row)
        entry = permgame_read();
    permgame_write(output, function(static_cast<Row &&>(row)));
}

/* Or the arguments of C. */
template <class Answer, class Count, class Entry>
static void permgame_ask(Answer (*function)(Count, Entry *), FILE *output)
{
    typedef typename std::remove_const<Entry>::type Writable;
    const size_t n = permgame_read();
    Writable *entries = static_cast<Writable *>(permgame_new_row(n * sizeof *entries));
    for (size_t i = 0; i < n; i++)
        entries[i] = permgame_read();
    permgame_write(output, function(n, entries));
}
#endif
