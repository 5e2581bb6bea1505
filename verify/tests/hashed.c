/*
 * Stands for every solution whose memo takes equal hashes for equal rows. Its arguments are the
 * hash's base and modulus, and any of these words:
 *
 *     text        it hashes the row's text, such as "[4, 2, 3, 1]"; with `tight`, without spaces
 *     right       it tries the moves from the right
 *     renumber    it renumbers the row after each move
 *     forget      it empties the memo before each case
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLOTS 1000003

static uint64_t base;
static uint64_t modulus;
static bool text, tight, right, renumber, forget;

static struct {
    uint64_t key;
    int era; /* the slot is free unless this is the present one */
    bool won;
} memo[SLOTS];
static int era = 1;

static uint64_t key_of(const int *row, int n)
{
    uint64_t key = text ? '[' : 1;
    for (int i = 0; i < n; i++) {
        char word[16] = {(char)row[i]};
        if (text)
            snprintf(word, sizeof word, "%d%s", row[i], i == n - 1 ? "]" : tight ? "," : ", ");
        for (const char *c = word; *c; c++)
            key = (key * base + (uint64_t)*c) % modulus;
    }
    return key;
}

static size_t slot_of(uint64_t key)
{
    size_t slot = key * 2654435761U % SLOTS;
    while (memo[slot].era == era && memo[slot].key != key)
        slot = (slot + 1) % SLOTS;
    return slot;
}

static bool wins(const int *row, int n)
{
    int rising = 1;
    while (rising < n && row[rising - 1] < row[rising])
        rising++;
    if (rising >= n)
        return false;
    const uint64_t key = key_of(row, n);
    if (memo[slot_of(key)].era == era)
        return memo[slot_of(key)].won;

    bool won = false;
    for (int move = 0; move < n && !won; move++) {
        const int gone = right ? n - 1 - move : move;
        int rest[16];
        for (int i = 0; i < n - 1; i++) {
            const int value = row[i + (i >= gone)];
            rest[i] = value - (renumber && value > row[gone]);
        }
        won = !wins(rest, n - 1);
    }
    const size_t slot = slot_of(key);
    memo[slot].key = key;
    memo[slot].era = era;
    return memo[slot].won = won;
}

static int read_number(void)
{
    char word[8];
    return scanf("%7s", word) == 1 ? (int)strtol(word, NULL, 10) : 0;
}

int main(int argc, char **argv)
{
    base = strtoull(argv[1], NULL, 10);
    modulus = strtoull(argv[2], NULL, 10);
    for (int i = 3; i < argc; i++) {
        text |= strcmp(argv[i], "text") == 0;
        tight |= strcmp(argv[i], "tight") == 0;
        right |= strcmp(argv[i], "right") == 0;
        renumber |= strcmp(argv[i], "renumber") == 0;
        forget |= strcmp(argv[i], "forget") == 0;
    }
    for (int cases = read_number(); cases > 0; cases--) {
        int row[16];
        const int n = read_number();
        for (int i = 0; i < n; i++)
            row[i] = read_number();
        era += forget;
        puts(wins(row, n) ? "Alice" : "Bob");
    }
    return 0;
}
