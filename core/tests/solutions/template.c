/* The judge's template: a table of subsets, filled from the smallest up. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool increasing(const int *arr, int n, int set)
{
    int last = 0;
    for (int i = 0; i < n; i++) {
        if (set >> i & 1 && arr[i] < last)
            return false;
        last = set >> i & 1 ? arr[i] : last;
    }
    return true;
}

static const char *permutationGame(int arr_count, int *arr)
{
    bool *wins = calloc((size_t)1 << arr_count, sizeof *wins);
    for (int set = 1; set < 1 << arr_count; set++)
        if (!increasing(arr, arr_count, set))
            for (int i = 0; i < arr_count && !wins[set]; i++)
                wins[set] = set >> i & 1 && !wins[set ^ 1 << i];
    const bool won = wins[(1 << arr_count) - 1];
    free(wins);
    return won ? "Alice" : "Bob";
}

// The template's main part.
static int read_number(void)
{
    char word[16] = "";
    return scanf("%15s", word) == 1 ? (int)strtol(word, NULL, 10) : 0;
}

int main(void)
{
    FILE *output = fopen(getenv("OUTPUT_PATH"), "w");
    for (int left = read_number(); left > 0; left--) {
        int arr[36] = {0};
        const int arr_count = read_number();
        for (int i = 0; i < arr_count; i++)
            arr[i] = read_number();
        fprintf(output, "%s\n", permutationGame(arr_count, arr));
    }
    return fclose(output);
}
