/* The main part for char *permutationGame(int arr_count, int *arr). It follows the user's text. */

/* A wrong type would earn only a warning, and then a crash that is not the function's fault. */
#define PERMGAME_RETURNS(Answer, Count)                                                 \
    (__builtin_types_compatible_p(__typeof__(permutationGame), Answer(Count, int *)) || \
     __builtin_types_compatible_p(__typeof__(permutationGame), Answer(Count, const int *)))
#define PERMGAME_COUNTS_IN(Count) \
    (PERMGAME_RETURNS(char *, Count) || PERMGAME_RETURNS(const char *, Count))
enum {
    permgame_type_fits =
        PERMGAME_COUNTS_IN(int) || PERMGAME_COUNTS_IN(unsigned) || PERMGAME_COUNTS_IN(size_t)
};
_Static_assert(permgame_type_fits, "expected char *permutationGame(int arr_count, int *arr)");

signed main(void)
{
    /* Here `int` means what the user's macros make of it. */
    typedef int permgame_entry;
    FILE *permgame_output = permgame_open_output();
    size_t permgame_left = permgame_read();
    while (permgame_left-- > 0) {
        /* Each array is a block of its own, so a sanitizer sees any step past its end. */
        size_t permgame_n = permgame_read(), permgame_i;
        permgame_entry *permgame_array = permgame_new_row(permgame_n * sizeof *permgame_array);
        for (permgame_i = 0; permgame_i < permgame_n; permgame_i++)
            permgame_array[permgame_i] = permgame_read();
        permgame_write(permgame_output, permutationGame(permgame_n, permgame_array));
    }
    return fflush(permgame_output) != 0;
}
