/* Takes the place of the user's text before plugin.h, for a plug-in that is built already. */
#include <dlfcn.h>
#include <permgame/permgame.h>
#include <stdlib.h>

static const pg_plugin *permgame_loaded;

__attribute__((constructor)) static void permgame_load(void)
{
    void *library = dlopen(getenv("PERMGAME_PLUGIN"), RTLD_NOW | RTLD_LOCAL);
    permgame_loaded = library ? dlsym(library, "permgame_plugin") : NULL;
    if (!permgame_loaded) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
}

#define permgame_plugin (*permgame_loaded)
