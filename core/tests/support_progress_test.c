/* The live line, as a terminal receives it. */
#include "tests/unit.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "process/process.h"
#include "support/clock.h"
#include "support/messages.h"
#include "support/progress.h"

static char screen[1 << 14];

/* Runs `scene` with a terminal of that width for its stderr, and fills `screen`. */
static void record(void (*scene)(void), unsigned short width)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || unlockpt(terminal) != 0)
        skip();
    ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = width});
    const int far_end = open(ptsname(terminal), O_WRONLY | O_NOCTTY);
    const int saved = dup(STDERR_FILENO);
    setenv("TERM", "xterm", 1);
    dup2(far_end, STDERR_FILENO);
    scene();
    say("end of scene");
    dup2(saved, STDERR_FILENO);
    memset(screen, 0, sizeof screen);
    for (size_t size = 0; !strstr(screen, "end of scene");) {
        const ssize_t got = read(terminal, screen + size, sizeof screen - 1 - size);
        assert_true(got > 0);
        size += (size_t)got;
    }
    close(saved);
    close(far_end);
    close(terminal);
}

static void wait_for_a_program(void)
{
    progress_phase("building %s", "a\033.cpp");
    process_result result = {0};
    process_run(&(process_request){(const char *const[]){"sleep", "0.2", NULL}}, &result, NULL);
    process_result_free(&result);
    say("built");
    progress_end();
}

TEST(is_drawn_while_a_program_runs_and_erased_for_a_message)
{
    record(wait_for_a_program, 80);
    assert_contains(screen, "\rbuilding a\\x1b.cpp  ");
    assert_contains(screen, "\r\033[Kpermgame: built");
}

static void count_half(void)
{
    progress_phase("checking");
    progress_count(1200, "cases", 0.5);
    clock_nap(0.11);
    progress_tick();
    progress_end();
}

TEST(has_a_bar_and_fits_the_terminal)
{
    record(count_half, 80);
    assert_contains(screen, "\rchecking  [########        ]  50%  1,200 cases");
    record(count_half, 14);
    assert_contains(screen, "\rchecking  [##\033[K");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_drawn_while_a_program_runs_and_erased_for_a_message),
        cmocka_unit_test(has_a_bar_and_fits_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
