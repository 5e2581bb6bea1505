#include <permgame/permgame.h>

const char *pg_version(void)
{
    return PG_VERSION;
}
