/*
 * Makes a program of docs/example/good.c, for rows_test.sh. It prints on stderr how many
 * milliseconds it is to seem to take, which permgame-bench-planted believes. Its arguments are the
 * milliseconds of its start-up and of a case, and perhaps a word that says what else is slow.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const char *permutationGame(int n, const int *row);

static const char *fault = "";

static bool has(const char *word)
{
    return strcmp(fault, word) == 0;
}

static double factor_of(int n, const int *row, bool repeated)
{
    unsigned hash = 0;
    int falls = 0;
    for (int i = 0; i < n; i++) {
        hash = (hash ^ hash >> 15 ^ (unsigned)row[i]) * 2654435761U;
        falls += i > 0 && row[i] < row[i - 1];
    }
    if (has("rare") && (hash >> 8) % 50 == 0)
        return 26;
    if (has("exponential"))
        return 1 << n;
    const bool slow = (has("falling") && n > 9 && falls >= n - 3) || (has("small") && n == 5) ||
                      (has("repeated") && repeated);
    return slow ? 3 : 1;
}

static bool is_twentieth_run(void)
{
    FILE *runs = fopen("runs", "a");
    fputc('.', runs);
    const long count = ftell(runs);
    fclose(runs);
    return count % 20 == 0;
}

/* These take real time: a tenth of a second asleep, or 40 ms of a CPU in each process. */
static void spend_time(void)
{
    if (has("sleeps"))
        usleep(100000);
    const bool child = has("forks") && fork() == 0;
    while ((has("spins") || has("forks")) && clock() < CLOCKS_PER_SEC / 25)
        continue;
    if (child)
        _exit(0);
    wait(NULL);
}

/* NOLINTBEGIN(cert-err34-c): it reads as contestants do. */
int main(int argc, char **argv)
{
    fault = argc > 3 ? argv[3] : "";
    spend_time();
    int count = 0, n, row[15] = {0}, last[15] = {0};
    if (scanf("%d", &count) != 1 || (has("at-most-100") && count > 100))
        return 1;
    double solving = 0;
    for (int done = 0; done < count && scanf("%d", &n) == 1; done++) {
        for (int i = 0; i < n && scanf("%d", &row[i]) == 1; i++)
            continue;
        solving += atof(argv[2]) * factor_of(n, row, memcmp(row, last, sizeof row) == 0);
        memcpy(last, row, sizeof row);
        puts(permutationGame(n, row));
    }
    if (has("twentieth") && count > 1 && is_twentieth_run())
        solving *= 11;
    fprintf(stderr, "%f\n", atof(argv[1]) + solving);
    return 0;
}
/* NOLINTEND(cert-err34-c) */
