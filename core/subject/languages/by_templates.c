/* Building a solution with nothing but the row of its language. */
#include <unistd.h>

#include "subject/languages/entry.h"
#include "subject/languages/languages.h"
#include "subject/languages/template.h"
#include "support/files.h"

static pg_status copy_project_file(const builder *b, pg_error *error)
{
    const char *name = b->built->language->project_file;
    text path = {0}, content = {0};
    text_format(&path, "%.*s%s", (int)b->sources.root_size, b->main->absolute.bytes, name);
    pg_status status = PG_OK;
    if (access(path.bytes, F_OK) == 0) {
        status = file_read(path.bytes, PG_MIB, &content, error);
        text_clear(&path);
        text_format(&path, COPIES_FOLDER "/%s", name);
        if (status == PG_OK)
            status = builder_write(b, path.bytes, text_string(&content), error);
    }
    text_free(&path);
    text_free(&content);
    return status;
}

/* A tool may take every file in `folder`, so the copies for another main part must go. */
static pg_status write_copies(builder *b, const char *folder, pg_error *error)
{
    directory_remove(folder);
    pg_status status = PG_OK;
    text name = {0};
    for (const source_file *file = b->sources.files; file < b->sources.end; file++) {
        text_clear(&name);
        template_add_copy_name(b, file, &name);
        const bool wanted = b->built->language->copies != COPIES_ALWAYS || builder_takes(b, file);
        if (wanted && status == PG_OK)
            status = builder_write_copy(b, file, name.bytes, &file->content, error);
    }
    text_free(&name);
    if (status == PG_OK && b->built->language->project_file && source_set_count(&b->sources) > 1)
        status = copy_project_file(b, error);
    return status;
}

/* Whether the user's flags have the option with which the row chooses a version. */
static bool user_chose_version(const builder *b)
{
    const char *first = b->built->language->versions[0];
    return first && memmem(text_string(&b->flags), b->flags.size, first, strcspn(first, "="));
}

static pg_status run_build(builder *b, const char *directory, pg_error *error)
{
    const char *const *versions = b->built->language->versions;
    size_t i = 0;
    pg_status status;
    do {
        b->version_flag = user_chose_version(b) ? NULL : versions[i];
        PG_TRY(template_describe(b, error));
        text_clear(&b->command);
        PG_TRY(template_expand(b, b->built->language->build, &b->command, error));
        status = builder_run(b, directory, error);
    } while (status == PG_BAD_INPUT && b->version_flag && versions[++i]);
    return status;
}

static pg_status make_command(builder *b, const entry_point *at, entry_way way, void *user,
                              pg_error *error)
{
    const language *row = b->built->language;
    const char *copies_folder = b->copied ? user : NULL;
    if (row->needs_main_part && !at->has_main)
        return builder_refuse(b, "found no function named main");
    if (b->copied)
        PG_TRY(write_copies(b, copies_folder, error));
    PG_TRY(run_build(b, copies_folder, error));

    text *command = &b->built->command;
    if (way != WAY_FUNCTION && way != WAY_SCRIPT_TRIAL)
        return template_expand(b, row->run, command, error);
    PG_TRY(template_expand(b, row->driver, command, error));
    if (way == WAY_SCRIPT_TRIAL)
        WORDS_ADD(command, "trial");
    else
        WORDS_ADD(command, b->options->entry == ENTRY_FUNCTION ? "function-alone" : "function");
    return template_expand(b, "{main}", command, error);
}

pg_status build_by_templates(builder *b, pg_error *error)
{
    const language *row = b->built->language;
    b->copied = row->copies == COPIES_ALWAYS;
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        b->copied |= row->copies == COPIES_IF_MARKED && file->had_mark;
    PG_TRY(template_expand(b, row->run_environment, &b->built->environment, error));

    text copies_folder = {0};
    builder_add_path(b, &copies_folder, COPIES_FOLDER);
    const pg_status status = entry_choose_file(b, make_command, copies_folder.bytes, error);
    text_free(&copies_folder);
    return status;
}
