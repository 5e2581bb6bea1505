/*
 * Included before each source of a build for coverage. permgame-fuzz carries this file as text.
 *
 * gcc saves a program's counts in exit(). This saves them also after _exit(), _Exit(),
 * quick_exit() and an exception that nothing catches. It includes no header, so that the solution
 * keeps every usual name.
 */
#define PERMGAME_UNCOUNTED __attribute__((no_profile_instrument_function))

typedef void permgame_handler(void);

void permgame_save_counts(void) __asm__("__gcov_dump");
void permgame_real_exit(int status) __asm__("__real__exit");
int permgame_at_quick_exit(permgame_handler *handler) __asm__("at_quick_exit");

/* The linker sends the calls of _exit() and _Exit() to these two. */
void permgame_exit(int status) __asm__("__wrap__exit");
void permgame_exit_of_c99(int status) __asm__("__wrap__Exit");

PERMGAME_UNCOUNTED __attribute__((weak)) void permgame_exit(int status)
{
    permgame_save_counts();
    permgame_real_exit(status);
}

PERMGAME_UNCOUNTED __attribute__((weak)) void permgame_exit_of_c99(int status)
{
    permgame_exit(status);
}

#ifdef __cplusplus
permgame_handler *
permgame_set_terminate(permgame_handler *handler) __asm__("_ZSt13set_terminatePFvvE");

/* With an exit status, since a run that ends with a signal is taken to have saved nothing. */
PERMGAME_UNCOUNTED static void permgame_terminate(void)
{
    permgame_exit(1);
}
#endif

PERMGAME_UNCOUNTED __attribute__((constructor(101))) static void permgame_prepare_counts(void)
{
    permgame_at_quick_exit(permgame_save_counts);
#ifdef __cplusplus
    permgame_set_terminate(permgame_terminate);
#endif
}
