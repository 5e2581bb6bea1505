/* The facts hold for every small permutation, and each of them can fail. */
#include "game/perm.h"
#include "tests/oracle.h"
#include "verify/run/facts.h"

static const char *broken_by(session *solver, const pg_perm *perm, pg_winner claimed)
{
    run_result run = {0};
    violation found = {&run};
    assert_ok(facts_check(solver, perm, claimed, &found, NULL));
    return found.fact;
}

TEST(the_right_answer_breaks_no_fact_and_the_wrong_one_always_does)
{
    subject *simd;
    session *solver;
    assert_ok(subject_open_solver("simd", NULL, &simd, NULL));
    solver = session_open(simd, NULL);
    for (unsigned n = 1; n <= 7; n++) {
        pg_perm perm = pg_perm_identity(n);
        do {
            const pg_winner right = oracle(&perm);
            assert_null(broken_by(solver, &perm, right));
            assert_non_null(broken_by(solver, &perm, right == PG_BOB ? PG_ALICE : PG_BOB));
        } while (pg_perm_next(&perm));
    }
    session_close(solver);
    subject_close(simd);
}

TEST(the_closed_forms_know_their_classes)
{
    const struct {
        const char *position;
        pg_winner wrong;
        const char *fact;
    } claims[] = {
        {"1 2 3", PG_ALICE, "increasing"},
        {"2 3 4 1", PG_BOB, "ends the game"},
        {"2 1 4 3 5", PG_BOB, "no decreasing triple"},
        {"3 4 1 2", PG_ALICE, "no decreasing triple"},
        {"4 2 3 1", PG_BOB, "none of 2143"},
        {"5 3 2 1 4", PG_ALICE, "none of 2143"},
        {"2 1 5 4 3", PG_BOB, "the inverse"},
    };
    subject *simd;
    session *solver;
    assert_ok(subject_open_solver("simd", NULL, &simd, NULL));
    solver = session_open(simd, NULL);
    for (size_t i = 0; i < PG_COUNT(claims); i++) {
        const pg_perm perm = perm_of(claims[i].position);
        const char *fact = broken_by(solver, &perm, claims[i].wrong);
        assert_contains(fact ? fact : "nothing", claims[i].fact);
    }
    session_close(solver);
    subject_close(simd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_right_answer_breaks_no_fact_and_the_wrong_one_always_does),
        cmocka_unit_test(the_closed_forms_know_their_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
