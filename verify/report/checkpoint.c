#include "verify/report/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "game/random.h"
#include "support/files.h"
#include "support/messages.h"

#define MAGIC "permgame checkpoint "
#define VERSIONED MAGIC "1 "
#define HEADER_SIZE (sizeof VERSIONED - 1 + 16 + 1)
#define ADVICE "; it is left as it is: delete it, or name another file"

static void write_header(const void *body, size_t size, char header[HEADER_SIZE + 1])
{
    snprintf(header, HEADER_SIZE + 1, VERSIONED "%016" PRIx64 "\n",
             pg_hash_bytes(size, body, size));
}

void checkpoint_format(const report *r, text *out)
{
    CLEANUP(text_free) text body = {0};
    char header[HEADER_SIZE + 1];
    json_auto_t *json = report_as_json(r);
    write_json(json, &body);
    write_header(body.bytes, body.size, header);
    text_add(out, header);
    text_add_bytes(out, body.bytes, body.size);
}

static bool starts_with(const void *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

pg_status checkpoint_parse(const void *bytes, size_t size, report *r, pg_error *error)
{
    if (!starts_with(bytes, size, MAGIC))
        return PG_FAIL(error, PG_BAD_INPUT, "found another kind of file, expected a checkpoint");
    if (size >= HEADER_SIZE && !starts_with(bytes, size, VERSIONED))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found a checkpoint of another version, expected version 1");
    char header[HEADER_SIZE + 1] = "";
    if (size >= HEADER_SIZE)
        write_header((const char *)bytes + HEADER_SIZE, size - HEADER_SIZE, header);
    if (size < HEADER_SIZE || !starts_with(bytes, size, header))
        return PG_FAIL(error, PG_BAD_INPUT, "the checkpoint is damaged: its checksum is wrong");
    return report_parse((const char *)bytes + HEADER_SIZE, size - HEADER_SIZE, r, error);
}

pg_status checkpoint_save(const char *path, const report *r, pg_error *error)
{
    CLEANUP(text_free) text content = {0};
    checkpoint_format(r, &content);
    return file_replace(path, &content, error);
}

pg_status checkpoint_refuse(const char *path, pg_error *error)
{
    error_in_file(error, path);
    if (error->status == PG_BAD_INPUT)
        pg_error_append(error, ADVICE);
    return error->status;
}

pg_status checkpoint_load(const char *path, report *r, pg_error *error)
{
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return PG_OK;
    CLEANUP(text_free) text content = {0};
    PG_TRY(file_read(path, REPORT_SIZE_LIMIT, &content, error));
    if (checkpoint_parse(text_string(&content), content.size, r, error) != PG_OK)
        return checkpoint_refuse(path, error);
    return PG_OK;
}
