#include "journal/file_reader.h"

#include "system/alloc.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool fill_buffer(struct file_reader *file)
{
    /* A file that is being written can grow after its end was seen in the middle of a line. */
    if (file->cut_off)
        return false;
    ssize_t length = getline(&file->buffer, &file->capacity, file->stream);
    if (ferror(file->stream) || (length < 0 && !feof(file->stream)))
        file->failure = errno ? errno : EIO;
    if (length <= 0 || file->failure)
        return false;
    file->filled = (size_t)length;
    file->used = 0;
    file->line_number++;
    return true;
}

bool file_reader_next(struct file_reader *file)
{
    do {
        if (file->used >= file->filled && !fill_buffer(file))
            return false;
        char *first = file->buffer + file->used, *end = file->buffer + file->filled;
        char *carriage_return = memchr(first, '\r', (size_t)(end - first));
        file->cut_off = !carriage_return && end[-1] != '\n';
        end = carriage_return ? carriage_return : file->cut_off ? end : end - 1;
        file->used = (size_t)(end + 1 - file->buffer);
        if (end - first >= 3 && memcmp(first, BYTE_ORDER_MARK, 3) == 0)
            first += 3;
        while (first < end && isblank((unsigned char)*first))
            first++;
        while (first < end && isblank((unsigned char)end[-1]))
            end--;
        *end = '\0';
        file->line = first;
        file->length = (size_t)(end - first);
    } while (!file->length);
    return true;
}

void file_reader_rewind(struct file_reader *file)
{
    if (fseek(file->stream, 0, SEEK_SET) != 0)
        file->failure = errno;
    file->filled = file->used = file->line_number = 0;
    file->cut_off = false;
}

bool file_reader_refuse(const char *path, struct error *error)
{
    return FAIL(error, STATUS_USAGE,
                "%s may be part of the journal and hold a dispute, but cannot be read as it is; "
                "unpack, unlock or restore it, or move it away if it is of no use",
                path);
}

/* The header is saved before all else, so a file that has just been made has at most a part of it.
 */
static bool is_more_than_a_stub(const struct file_reader *file)
{
    for (size_t i = 0; i < file->length; i++)
        if (!file->line[i] || file->line[i] & 0x80)
            return true;
    return !file->cut_off;
}

/* A newer format is believed on one sound line, or on two in case its checksum is new as well. */
static bool find_header(struct file_reader *file, struct error *error)
{
    uint64_t claimed = 0;
    bool has_content = false;
    while (!file->spelled_plan && file_reader_next(file)) {
        const char *at = file->line, *spelled_plan;
        uint64_t format;
        struct key key;
        has_content |= is_more_than_a_stub(file);
        if (!scan_number(&at, JOURNAL_MAGIC " ", UINT64_MAX, &format))
            continue;
        bool sound = scan_key(&at, &key) && line_unseal(file->line, file->length, &key);
        if (format > JOURNAL_FORMAT && (sound || format == claimed))
            return FAIL(error, STATUS_USAGE,
                        "%s has journal format %" PRIu64
                        ", which needs a newer release (this one reads up to %d)",
                        file->path, format, JOURNAL_FORMAT);
        claimed = format;
        if (sound && header_read(file->line, &file->start, &spelled_plan))
            file->spelled_plan = alloc_string(spelled_plan);
    }
    file_reader_rewind(file);
    return file->spelled_plan || !has_content || file_reader_refuse(file->path, error);
}

static bool cannot_read(const char *path, int cause, struct error *error)
{
    return FAIL(error, STATUS_SYSTEM, "cannot read %s: %s", path, strerror(cause));
}

static bool visit_file(const char *path, file_visitor *visit, void *context, struct error *error)
{
    struct file_reader file = {.path = path};
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return true;
        file.stream = fopen(path, "r");
    }
    if (!file.stream) {
        /* A start that is refused removes its own file. A dangling link is another matter. */
        int cause = errno;
        return (cause == ENOENT && lstat(path, &status) != 0) || cannot_read(path, cause, error);
    }
    file.size = (uint64_t)status.st_size;
    file.modified = (uint64_t)status.st_mtime;
    bool visited = find_header(&file, error);
    snprintf(file.identity, sizeof file.identity, "%jx:%jx:%s", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino, file.start.key.digits);
    visited = visited && visit(context, &file, error);
    if (file.failure)
        visited = cannot_read(path, file.failure, error);
    fclose(file.stream);
    free(file.buffer);
    free(file.spelled_plan);
    return visited;
}

/* The length of the name up to the end of its last `.nqj`, or 0. Punctuation may follow, as in
 * `.nqj.gz` or `.nqj~`. */
static size_t plain_length(const char *name)
{
    size_t length = 0, suffix = strlen(JOURNAL_SUFFIX);
    for (const char *at = name; *name != '.' && (at = strchr(at, '.')); at++)
        if (strncasecmp(at, JOURNAL_SUFFIX, suffix) == 0 && !isalnum((unsigned char)at[suffix]))
            length = (size_t)(at - name) + suffix;
    return length;
}

static int has_journal_name(const struct dirent *entry)
{
    return plain_length(entry->d_name) > 0;
}

/* A packed copy or a backup does no harm beside the file that it was made from. */
static bool check_plain_twin(char *path, size_t added, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    char *end = path + strlen(path) - added, cut = *end;
    *end = '\0';
    bool has_twin = stat(path, &status) == 0 && status.st_size > 0;
    *end = cut;
    return has_twin || file_reader_refuse(path, error);
}

void path_join(struct text *path, const char *folder, const char *name)
{
    text_clear(path);
    text_printf(path, "%s%s%s", folder, *folder && folder[strlen(folder) - 1] == '/' ? "" : "/",
                name);
}

bool journal_files_visit(const char *folder, file_visitor *visit, void *context,
                         struct error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, has_journal_name, alphasort);
    if (count < 0 && errno == ENOTDIR)
        return FAIL(error, STATUS_USAGE, "%s is not a folder, so it cannot be a journal", folder);
    if (count < 0)
        return errno == ENOENT || cannot_read(folder, errno, error);
    bool visited = true;
    struct text path = {0};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        size_t added = strlen(name) - plain_length(name);
        path_join(&path, folder, name);
        visited = visited && (added ? check_plain_twin(path.data, added, error)
                                    : visit_file(path.data, visit, context, error));
        free(entries[i]);
    }
    free(entries);
    text_free(&path);
    return visited;
}
