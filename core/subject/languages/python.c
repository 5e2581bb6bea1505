/* Python. Versions 2 and 3 share an extension, so we ask Python 3 which of them a file is in. */
#include "subject/languages/languages.h"
#include "subject/languages/template.h"

#define LOOKS_OLD "2" /* what python_version.py prints in place of its interpreter's path */

static pg_status ask_for_version(builder *b, pg_error *error)
{
    text_clear(&b->command);
    PG_TRY(template_expand(b, "{tool} {file:python_version.py}", &b->command, error));
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        WORDS_ADD(&b->command, text_string(&file->path));
    return builder_run(b, NULL, error);
}

pg_status build_python(builder *b, pg_error *error)
{
    PG_TRY(ask_for_version(b, error));
    if (strcmp(text_string(&b->run.output), LOOKS_OLD) == 0) {
        const pg_status status = builder_use(b, language_named("Python 2"), error);
        if (status == PG_SYSTEM)
            pg_error_prefix(error, "this looks like Python 2, and ");
        PG_TRY(status);
        WORDS_ADD(&b->built->warnings, "this looks like Python 2, and was run as that. Name it "
                                       ".py2 or .py3 to leave no doubt.");
        PG_TRY(ask_for_version(b, error));
    }
    /* The tool may be a version manager's wrapper, which would slow every run. */
    if (text_string(&b->run.output)[0] == '/') {
        text_clear(&b->tool);
        WORDS_ADD(&b->tool, text_string(&b->run.output));
    }
    return build_by_templates(b, error);
}
