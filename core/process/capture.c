#include "process/capture.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "process/child.h"

static void drop_middle(const capture *c)
{
    text *kept = c->kept;
    memmove(kept->bytes + c->head, kept->bytes + kept->size - c->tail, c->tail + 1);
    kept->size = c->head + c->tail;
}

bool capture_some(capture *c)
{
    if (c->fd < 0 || c->total > c->limit)
        return false;
    char buffer[1 << 16];
    const ssize_t size = read(c->fd, buffer, sizeof buffer);
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
        close_descriptor(&c->fd);
    if (size <= 0)
        return false;
    c->total += (size_t)size;
    text_add_bytes(c->kept, buffer, (size_t)size);
    if (c->kept->size > c->head + 2 * c->tail) /* twice, so that a byte is moved only once */
        drop_middle(c);
    return true;
}

void capture_rest(capture *c)
{
    while (capture_some(c))
        continue;
    if (c->tail == 0 || c->total <= c->head + c->tail)
        return;
    text joined = {0};
    text_add_bytes(&joined, c->kept->bytes, c->head);
    text_format(&joined, "\n[%s bytes left out]\n",
                format_count(c->total - c->head - c->tail).chars);
    text_add_bytes(&joined, c->kept->bytes + c->kept->size - c->tail, c->tail);
    text_free(c->kept);
    *c->kept = joined;
}
