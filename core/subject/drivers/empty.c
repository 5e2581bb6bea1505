/* Shows whether a compiler works at all, as C and as C++, before a user's file is blamed. */
#include <stdlib.h>

int main(void)
{
    return EXIT_SUCCESS;
}
