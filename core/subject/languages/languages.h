/* How a solution is built. Each of these fills in b->built, and fails as build.h says. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_LANGUAGES_H
#define PERMGAME_SUBJECT_LANGUAGES_LANGUAGES_H

#include "subject/languages/builder.h"

#define EMPTY_C "#include <stdlib.h>\nint main(void) { return EXIT_SUCCESS; }\n"

/* With nothing but the language's row. */
pg_status build_by_templates(builder *b, pg_error *error);

/* What no template can say. */
pg_status build_c(builder *b, pg_error *error);
pg_status build_cxx(builder *b, pg_error *error);
pg_status build_shared_object(builder *b, pg_error *error);
pg_status build_java(builder *b, pg_error *error);
pg_status build_python(builder *b, pg_error *error);

#endif
