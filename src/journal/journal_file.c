#include "journal/journal_file.h"

#include "base/random.h"
#include "journal/record_file.h"
#include "system/checksum.h"
#include "system/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Vital lines are repeated a few disk blocks apart at least, and add a thirtieth at most. */
enum { REPEAT_AFTER_BYTES = 16384, REPEAT_AFTER_FACTOR = 30 };

/* The host, process and time keep keys apart even where the system has no random bytes. */
static uint64_t fresh_seed(void)
{
    uint64_t seed = 0;
    int fd = open("/dev/urandom", O_RDONLY);
    if (fd >= 0) {
        if (read(fd, &seed, sizeof seed) < 0)
            seed = 0;
        close(fd);
    }
    char host[256] = {0};
    gethostname(host, sizeof host - 1);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    seed ^= (uint64_t)checksum_of(0, host, sizeof host) << 32 | (uint32_t)getpid();
    seed = random_next(&seed) ^ ((uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec);
    return random_next(&seed);
}

struct key key_new(void)
{
    struct key key;
    snprintf(key.digits, sizeof key.digits, "%016" PRIx64, fresh_seed());
    return key;
}

/* Some file systems cannot sync a folder, and need not. */
static void sync_folder(const char *path)
{
    int fd = open(path, O_RDONLY);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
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

static bool has_same_plan(void *spelled_plan, struct record_file *other, struct error *error)
{
    return !other->spelled_plan ||
           header_same_plan(other->spelled_plan, other->path, spelled_plan, "this run", error);
}

static void free_texts(struct journal_file *file)
{
    text_free(&file->path);
    text_free(&file->unsaved);
    text_free(&file->vital);
}

bool journal_file_create(struct journal_file *file, const char *folder, const struct start *start,
                         const char *spelled_plan, struct error *error)
{
    if (!*folder)
        return FAIL(error, STATUS_USAGE, "the name of the journal is empty");
    if (!record_files_visit(folder, has_same_plan, (void *)spelled_plan, error))
        return false;
    *file = (struct journal_file){.key = start->key, .fd = -1};
    text_printf(&file->path, "%s/%06" PRIu64 "-%s" JOURNAL_SUFFIX, folder, start->number,
                start->key.digits);
    if (make_folders(file->path.data))
        file->fd = open(file->path.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->fd < 0) {
        error_set(error, STATUS_SYSTEM, "cannot write the journal %s: %s", folder, strerror(errno));
        free_texts(file);
        return false;
    }
    struct text header = {0};
    header_write(&header, start, spelled_plan);
    journal_file_add_vital(file, &header);
    text_free(&header);
    /* Of two jobs that race for an empty folder, at least one sees the other's header now. */
    if (journal_file_save(file, error) &&
        record_files_visit(folder, has_same_plan, (void *)spelled_plan, error)) {
        sync_folder(folder);
        return true;
    }
    close(file->fd);
    unlink(file->path.data);
    free_texts(file);
    return false;
}

void journal_file_add(struct journal_file *file, const struct text *line)
{
    line_seal(&file->unsaved, &file->key, line);
}

void journal_file_add_vital(struct journal_file *file, const struct text *line)
{
    line_seal(&file->vital, &file->key, line);
    journal_file_add(file, line);
    /* Without a blank line, one damaged line end would join both copies into one bad line. */
    text_puts(&file->unsaved, "\n");
    journal_file_add(file, line);
}

/* Writing to a file that someone has removed succeeds, and saves nothing. */
static bool still_exists(const struct journal_file *file)
{
    struct stat status;
    return fstat(file->fd, &status) != 0 || status.st_nlink || access(file->path.data, F_OK) == 0;
}

static bool cannot_write(const struct journal_file *file, struct error *error)
{
    return FAIL(error, STATUS_SYSTEM, "cannot write the journal %s: %s", file->path.data,
                strerror(file->failure));
}

static bool sync_file(int fd)
{
    while (fsync(fd) != 0)
        if (errno != EINTR)
            return errno == EINVAL;
    return true;
}

bool journal_file_save(struct journal_file *file, struct error *error)
{
    if (file->unsaved.length && !file->failure) {
        file->saved_since_vital += file->unsaved.length;
        if (file->saved_since_vital >=
            REPEAT_AFTER_BYTES + REPEAT_AFTER_FACTOR * (uint64_t)file->vital.length) {
            text_add(&file->unsaved, file->vital.data, file->vital.length);
            file->saved_since_vital = 0;
        }
        if (!write_fully(file->fd, file->unsaved.data, file->unsaved.length) ||
            !sync_file(file->fd) || !still_exists(file))
            file->failure = errno;
    }
    text_clear(&file->unsaved);
    return !file->failure || cannot_write(file, error);
}

bool journal_file_close(struct journal_file *file, struct error *error)
{
    bool saved = journal_file_save(file, error);
    if (close(file->fd) != 0 && saved && errno != EINTR) {
        file->failure = errno;
        saved = cannot_write(file, error);
    }
    free_texts(file);
    return saved;
}
