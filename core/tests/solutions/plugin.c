/* A plug-in, which keeps its table of subsets in its state. */
#include <permgame/permgame.h>

#define LARGEST 16

static bool first_player_wins(const pg_perm *game, bool *wins)
{
    for (unsigned set = 0; set < 1U << game->n; set++) {
        bool over = true, has_good_move = false;
        for (unsigned i = 0, last = 0; i < game->n; i++) {
            if (set >> i & 1) {
                over &= game->entries[i] > last;
                has_good_move |= !wins[set ^ 1U << i];
                last = game->entries[i];
            }
        }
        wins[set] = !over && has_good_move;
    }
    return wins[(1U << game->n) - 1];
}

static void solve(void *state, const pg_perm *cases, size_t count, pg_winner *winners)
{
    for (size_t i = 0; i < count; i++)
        winners[i] = first_player_wins(&cases[i], state) ? PG_ALICE : PG_BOB;
}

const pg_plugin permgame_plugin = {PG_PLUGIN_VERSION, "mine", LARGEST, 1 << LARGEST, solve};
