#include "system/output.h"

#include "system/draft.h"
#include "system/note.h"
#include "system/saving.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void output_reserve_standard_streams(void)
{
    /* Opened in the wrong direction, so that using one still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)!open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool write_fully(int fd, const void *bytes, size_t length)
{
    for (const char *at = bytes; length;) {
        ssize_t written = write(fd, at, length);
        if (written >= 0) {
            at += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static bool cannot_write(const struct output *output, struct error *error)
{
    return FAIL(error, STATUS_SYSTEM, "cannot write %s: %s", output->name, strerror(errno));
}

static bool begin_draft(struct output *output)
{
    output->fd = draft_create(output->target, &output->draft);
    return output->fd >= 0;
}

static void drop_draft(struct output *output)
{
    if (output->fd > STDERR_FILENO)
        close(output->fd);
    output->fd = -1;
    if (output->draft)
        unlink(output->draft);
    free(output->draft);
    output->draft = NULL;
}

/* Follows links, even to a file that does not exist yet, so that the link itself stays. */
static char *link_target(const char *path)
{
    struct text target = {0};
    text_puts(&target, path);
    char link[4096];
    for (int hops = 0; hops < 40; hops++) {
        ssize_t length = readlink(target.data, link, sizeof link);
        if (length <= 0)
            break;
        const char *slash = strrchr(target.data, '/');
        target.length = slash && link[0] != '/' ? (size_t)(slash + 1 - target.data) : 0;
        text_add(&target, link, (size_t)length);
    }
    return target.data;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    *output = (struct output){.fd = STDOUT_FILENO, .name = "standard output"};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return true;
    *output = (struct output){.fd = -1, .name = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return cannot_write(output, error);
    bool descriptor = strncmp(path, "/dev/fd/", 8) == 0 || strcmp(path, "/dev/stderr") == 0;
    if (exists && (descriptor || !S_ISREG(old.st_mode))) {
        output->fd = open(path, O_WRONLY | (descriptor ? O_APPEND : 0));
        return output->fd >= 0 || cannot_write(output, error);
    }
    output->target = link_target(path);
    draft_remove_abandoned(output->target);
    /* This draft is only a trial, so that a count that is killed leaves nothing behind. */
    bool writable =
        (draft_may_replace(output->target) && begin_draft(output)) || cannot_write(output, error);
    drop_draft(output);
    if (!writable)
        output_discard(output);
    return writable;
}

bool output_write(struct output *output, const void *bytes, size_t length, struct error *error)
{
    if (output->fd == STDOUT_FILENO)
        note_before_stdout(length);
    if (output->target)
        saving_begin();
    bool written = (!output->target || output->draft || begin_draft(output)) &&
                   write_fully(output->fd, bytes, length);
    if (output->target)
        saving_end(false);
    return written ||
           (errno == EPIPE ? FAIL(error, STATUS_OK, "%s", "") : cannot_write(output, error));
}

bool output_flush(struct output *output, struct text *text, struct error *error)
{
    bool written = !text->length || output_write(output, text->data, text->length, error);
    text_free(text);
    return written;
}

/* A complete result that cannot have the target's name gets a visible one beside it. */
static bool keep_draft(struct output *output, struct error *error)
{
    int cause = errno;
    struct text name = {0};
    text_printf(&name, "%s.new-%ld", output->target, (long)getpid());
    const char *place = rename(output->draft, name.data) == 0 ? name.data : output->draft;
    bool kept = access(place, F_OK) == 0;
    error_set(error, STATUS_SYSTEM, "cannot write %s: %s%s%s", output->name, strerror(cause),
              kept ? "; the result is in " : "", kept ? place : "");
    text_free(&name);
    return false;
}

static bool replace_target(struct output *output, struct error *error)
{
    if (fsync(output->fd) != 0)
        return cannot_write(output, error);
    bool renamed = rename(output->draft, output->target) == 0 || keep_draft(output, error);
    free(output->draft);
    output->draft = NULL;
    return renamed && (draft_sync_folder(output->target) || cannot_write(output, error));
}

bool output_commit(struct output *output, struct error *error)
{
    saving_begin();
    bool done =
        output_write(output, "", 0, error) && (!output->target || replace_target(output, error));
    output_discard(output);
    saving_end(false);
    return done;
}

void output_discard(struct output *output)
{
    drop_draft(output);
    free(output->target);
    output->target = NULL;
}
