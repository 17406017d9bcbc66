#include "journal/file_writer.h"

#include "system/draft.h"
#include "system/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* Vital lines are repeated a few disk blocks apart at least, and add a thirtieth at most. */
enum { REPEAT_AFTER_BYTES = 16384, REPEAT_AFTER_FACTOR = 30 };

struct key key_new(void)
{
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0) {
        note("the system gives no random bytes: %s", strerror(errno));
        exit(STATUS_SYSTEM);
    }
    struct key key;
    snprintf(key.digits, sizeof key.digits, "%016" PRIx64, bits);
    return key;
}

/* Makes each folder on the way to a file. */
static bool make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        bool there = access(path, F_OK) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!there)
            return false;
    }
    return true;
}

static void free_texts(struct file_writer *file)
{
    text_free(&file->path);
    text_free(&file->unsaved);
    text_free(&file->vital);
}

bool file_writer_touch(const char *folder, const char *name)
{
    struct text path = {0};
    text_printf(&path, "%s/%s" JOURNAL_SUFFIX, folder, name);
    int fd = open(path.data, O_WRONLY | O_CREAT, 0666);
    text_free(&path);
    return fd >= 0 && close(fd) == 0;
}

void file_writer_abandon(struct file_writer *file)
{
    unlink(file->path.data);
    free_texts(file);
}

bool file_writer_create(struct file_writer *file, const char *folder, const struct start *start,
                        const char *spelled_plan, struct error *error)
{
    *file = (struct file_writer){.key = start->key};
    if (start->ranks)
        text_printf(&file->path, "%s/%06" PRIu64, folder, start->number);
    else
        text_printf(&file->path, "%s/evidence", folder);
    text_printf(&file->path, "-%s" JOURNAL_SUFFIX, start->key.digits);
    int fd = make_folders(file->path.data)
                 ? open(file->path.data, O_WRONLY | O_CREAT | O_EXCL, 0666)
                 : -1;
    if (fd < 0 || close(fd) != 0) {
        error_set(error, STATUS_SYSTEM, "cannot write the journal %s: %s", folder, strerror(errno));
        free_texts(file);
        return false;
    }
    struct text header = {0};
    header_write(&header, start, spelled_plan);
    file_writer_add_vital(file, &header);
    text_free(&header);
    if (!file_writer_save(file, error)) {
        file_writer_abandon(file);
        return false;
    }
    draft_sync_folder(file->path.data);
    return true;
}

void file_writer_add(struct file_writer *file, const struct text *line)
{
    line_seal(&file->unsaved, &file->key, line);
}

void file_writer_add_vital(struct file_writer *file, const struct text *line)
{
    line_seal(&file->vital, &file->key, line);
    file_writer_add(file, line);
    /* Without a blank line, one damaged line end would join both copies into one bad line. */
    text_puts(&file->unsaved, "\n");
    file_writer_add(file, line);
}

static bool sync_file(int fd)
{
    while (fsync(fd) != 0)
        if (errno != EINTR)
            return errno == EINVAL;
    return true;
}

static const char *check_size(int result, const struct stat *status, uint64_t size)
{
    if (result != 0)
        return strerror(errno);
    return (uint64_t)status->st_size == size ? NULL : "something else has changed or replaced it";
}

/* Returns NULL, or why it failed. The file is opened anew each time, because writes through an old
 * descriptor still succeed, and save nothing, once the file has been removed or replaced. A copy
 * that has taken its place serves as well if it is complete. */
static const char *append_unsaved(struct file_writer *file)
{
    int fd = open(file->path.data, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return strerror(errno);
    struct stat status;
    const char *failure = check_size(fstat(fd, &status), &status, file->size);
    if (!failure && !(write_fully(fd, file->unsaved.data, file->unsaved.length) && sync_file(fd)))
        failure = strerror(errno);
    if (close(fd) != 0 && errno != EINTR && !failure)
        failure = strerror(errno);
    file->size += file->unsaved.length;
    return failure ? failure : check_size(stat(file->path.data, &status), &status, file->size);
}

bool file_writer_save(struct file_writer *file, struct error *error)
{
    if (file->unsaved.length && !*file->failure) {
        file->saved_since_vital += file->unsaved.length;
        if (file->saved_since_vital >=
            REPEAT_AFTER_BYTES + REPEAT_AFTER_FACTOR * (uint64_t)file->vital.length) {
            text_add(&file->unsaved, file->vital.data, file->vital.length);
            file->saved_since_vital = 0;
        }
        const char *failure = append_unsaved(file);
        snprintf(file->failure, sizeof file->failure, "%s", failure ? failure : "");
    }
    text_clear(&file->unsaved);
    return !*file->failure || FAIL(error, STATUS_SYSTEM, "cannot write the journal %s: %s",
                                   file->path.data, file->failure);
}

bool file_writer_close(struct file_writer *file, struct error *error)
{
    bool saved = file_writer_save(file, error);
    free_texts(file);
    return saved;
}
