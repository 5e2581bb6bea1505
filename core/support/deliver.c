#include "support/deliver.h"

#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"

int deliver(text *summary, output *files, size_t count, int code)
{
    pg_error error;
    progress_end();
    bool stdout_taken = false;
    for (size_t i = 0; i < count; i++)
        stdout_taken |= files[i].path && file_is_stdout(files[i].path);
    if (!stdout_taken && write_results(text_string(summary), summary->size, &error) != PG_OK)
        code = say_error(&error);
    text_free(summary);
    for (size_t i = 0; i < count; i++) {
        output *file = &files[i];
        if (file->path && file_replace(file->path, &file->content, &error) != PG_OK) {
            const int failed = say_error(&error);
            code = code == EXIT_PASS ? failed : code;
        }
        text_free(&file->content);
    }
    return interrupt_signal() ? EXIT_SIGNAL + interrupt_signal() : code;
}
