#include "subject/references.h"

pg_status subject_list_open(subject_list *list, const char *name, const subject_settings *settings,
                            pg_error *error)
{
    if (list->count == MAX_SUBJECTS)
        return PG_FAIL(error, PG_TOO_LARGE,
                       "expected at most %d solvers, counting each instruction set", MAX_SUBJECTS);
    PG_TRY(subject_open_solver(name, settings, &list->items[list->count], error));
    list->count++;
    return PG_OK;
}

void subject_list_close(subject_list *list)
{
    while (list->count > 0)
        subject_close(list->items[--list->count]);
}

void references_open(subject_list *list)
{
    for (size_t i = 0; i < pg_solver_count(); i++) {
        subject_list_open(list, pg_solver_name(pg_solver_at(i)), NULL, NULL); /* ours always open */
        const subject_traits *about = subject_about(list->items[list->count - 1]);
        if (about->builds_table || about->wraps_others)
            subject_close(list->items[--list->count]);
    }
}

size_t cheapest_subject(const subject_list *list, const wanted_subject *wanted)
{
    size_t cheapest = list->count;
    double least = 0;
    for (size_t i = 0; i < list->count; i++) {
        const subject *who = list->items[i];
        if ((wanted->left_out >> i & 1) || wanted->n > subject_about(who)->max_n ||
            (subject_about(who)->needs_few_runs && !wanted->few_runs) ||
            (wanted->independent_of && !subjects_independent(who, wanted->independent_of)))
            continue;
        const double cost = subject_cost(who, wanted->n, wanted->count);
        if (cheapest == list->count || cost < least) {
            cheapest = i;
            least = cost;
        }
    }
    return cheapest;
}
