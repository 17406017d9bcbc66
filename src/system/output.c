#include "system/output.h"

#include "system/alloc.h"
#include "system/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    const char *slash = strrchr(output->target, '/');
    struct text draft = {0};
    text_add(&draft, output->target, slash ? (size_t)(slash + 1 - output->target) : 0);
    text_puts(&draft, ".nqueens-draft-XXXXXX");
    output->fd = mkstemp(draft.data);
    if (output->fd < 0) {
        text_free(&draft);
        return false;
    }
    output->draft = draft.data;
    mode_t mask = umask(0);
    umask(mask);
    struct stat old;
    fchmod(output->fd, stat(output->target, &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask);
    return true;
}

static void drop_draft(struct output *output)
{
    if (output->fd >= 0 && output->fd != STDOUT_FILENO)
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
    /* The trial draft goes again at once: a run that is killed next week leaves nothing behind. */
    output->target = link_target(path);
    bool writable = ((!exists || access(path, W_OK) == 0) && begin_draft(output)) ||
                    cannot_write(output, error);
    drop_draft(output);
    if (!writable)
        output_discard(output);
    return writable;
}

bool output_write(struct output *output, const void *bytes, size_t length, struct error *error)
{
    if (output->target && !output->draft && !begin_draft(output))
        return cannot_write(output, error);
    if (write_fully(output->fd, bytes, length))
        return true;
    return errno == EPIPE ? FAIL(error, STATUS_OK, "%s", "") : cannot_write(output, error);
}

bool output_commit(struct output *output, struct error *error)
{
    bool done = output_write(output, "", 0, error);
    if (done && output->target) {
        done = (fsync(output->fd) == 0 && rename(output->draft, output->target) == 0) ||
               cannot_write(output, error);
        if (done) {
            free(output->draft);
            output->draft = NULL;
        }
    }
    output_discard(output);
    return done;
}

void output_discard(struct output *output)
{
    drop_draft(output);
    free(output->target);
    output->target = NULL;
}
