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

/* With the answers at OUTPUT_PATH, a solution may print what it likes, as at the judge. */
static FILE *permgame_open_output(void)
{
    extern char *permgame_getenv(const char *) __asm__("getenv");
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
    Writable *entries = static_cast<Writable *>(__builtin_malloc(n * sizeof *entries));
    for (size_t i = 0; i < n; i++)
        entries[i] = permgame_read();
    permgame_write(output, function(n, entries));
}
#endif
