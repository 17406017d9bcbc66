#include "formats/source.h"

#include "system/alloc.h"
#include "system/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, SAMPLE = 256, ESCAPE = 0x1b, REPLACEMENT = 0xfffd };

struct source {
    int fd;
    const char *name;
    size_t limit;

    unsigned char raw[CHUNK];
    size_t raw_length;
    bool ended;
    size_t unit; /* bytes in a code unit; 0 until the encoding is known */
    bool big_endian;
    bool after_return, in_escape;

    struct text text;
    size_t next;    /* where the next line starts */
    bool line_open; /* the newline before `next` is a NUL for now */
    bool rewound;
    uint64_t line_number;
};

/* What stands for each range of characters; 0 drops it. */
static const struct {
    uint32_t first, last;
    char ascii;
} counterparts[] = {
    {'\t', '\t', ' '},     {'\v', '\f', ' '},      {0x1a, 0x1a, 0},       {0x85, 0x85, '\n'},
    {0xa0, 0xa0, ' '},     {0xb7, 0xb7, '.'},      {0x2000, 0x200a, ' '}, {0x200b, 0x200f, 0},
    {0x2010, 0x2015, '-'}, {0x2018, 0x2019, '\''}, {0x201c, 0x201d, '"'}, {0x2028, 0x2029, '\n'},
    {0x202f, 0x202f, ' '}, {0x2060, 0x2060, 0},    {0x2212, 0x2212, '-'}, {0x2500, 0x257f, '|'},
    {0x25a0, 0x25a1, '.'}, {0x2655, 0x2655, 'Q'},  {0x265b, 0x265b, 'Q'}, {0x2b1b, 0x2b1c, '.'},
    {0x3000, 0x3000, ' '}, {0x3001, 0x3001, ','},  {0xfe0e, 0xfe0f, 0},   {0xfeff, 0xfeff, 0},
};

struct source *source_open(const char *path, size_t limit, struct error *error)
{
    bool piped = !path || strcmp(path, "-") == 0;
    int fd = piped ? STDIN_FILENO : open(path, O_RDONLY);
    if (fd < 0) {
        error_set(error, STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    struct source *source = alloc_zeroed(1, sizeof *source);
    source->fd = fd;
    source->name = piped ? "standard input" : path;
    source->limit = limit;
    text_clear(&source->text);
    return source;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->fd != STDIN_FILENO)
        close(source->fd);
    text_free(&source->text);
    free(source);
}

const char *source_name(const struct source *source)
{
    return source->name;
}

/* The NUL bytes of ASCII characters show the wide encodings, with or without a mark. */
static void recognise_encoding(struct source *source)
{
    const unsigned char *raw = source->raw;
    size_t length = MIN(source->raw_length, SAMPLE), zeros[4] = {0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 4] += !raw[i];
    size_t even = zeros[0] + zeros[2], odd = zeros[1] + zeros[3], quads = length / 4;
    source->unit = 1;
    if (quads && length % 4 == 0 &&
        (zeros[2] + zeros[3] == 2 * quads) != (zeros[0] + zeros[1] == 2 * quads)) {
        source->unit = 4;
        source->big_endian = zeros[0] + zeros[1] == 2 * quads;
    } else if (length >= 2 && raw[0] + raw[1] == 0xff + 0xfe) {
        source->unit = 2;
        source->big_endian = raw[0] == 0xfe;
    } else if (MAX(even, odd) > length / 8 + 4 * MIN(even, odd)) {
        source->unit = 2;
        source->big_endian = even > odd;
    }
}

static uint32_t unit_at(const struct source *source, const unsigned char *at)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < source->unit; i++)
        unit = unit << 8 | at[source->big_endian ? i : source->unit - 1 - i];
    return unit;
}

/* Returns the bytes used, or 0 if the character goes on in the next chunk. */
static size_t decode(const struct source *source, const unsigned char *at, size_t left,
                     uint32_t *character)
{
    if (left < source->unit)
        return 0;
    *character = unit_at(source, at);
    if (source->unit > 1 || *at < 0xc2 || *at > 0xf4)
        return source->unit;
    size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    if (left < length)
        return source->ended;
    uint32_t value = *at & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 1; /* Latin-1 */
        value = value << 6 | (at[i] & 0x3fU);
    }
    *character = value;
    return length;
}

/* Characters that need four bytes mean nothing to the readers, so they are all alike. */
static char *encode(char *to, uint32_t character)
{
    if (character > 0xffff || (character >= 0xd800 && character <= 0xdfff) ||
        (character >= 0x80 && character < 0xa0))
        character = REPLACEMENT;
    if (character >= 0x800) {
        *to++ = (char)(0xe0 | character >> 12);
        *to++ = (char)(0x80 | (character >> 6 & 0x3f));
    } else if (character >= 0x80) {
        *to++ = (char)(0xc0 | character >> 6);
    }
    *to++ = (char)(character < 0x80 ? character : 0x80 | (character & 0x3f));
    return to;
}

/* The character to keep for this one, or 0. */
static uint32_t simplify(struct source *source, uint32_t character)
{
    bool after_return = source->after_return, in_escape = source->in_escape;
    source->after_return = character == '\r';
    source->in_escape = character == ESCAPE ||
                        (in_escape && (character == '[' || (character >= '0' && character <= ';')));
    if (source->in_escape || (in_escape && (character == 'm' || character == 'K')))
        return 0;
    if (character >= ' ' && character < 0x80)
        return character;
    if (character == '\r' || character == '\n')
        return character == '\n' && after_return ? 0 : '\n';
    if (character > 0xff00 && character < 0xff5f)
        return character - 0xff00 + ' ';
    for (size_t i = 0; i < LENGTH_OF(counterparts); i++)
        if (character >= counterparts[i].first && character <= counterparts[i].last)
            return (uint32_t)counterparts[i].ascii;
    return character;
}

static inline bool is_plain(unsigned char byte)
{
    return (unsigned char)(byte - ' ') < 0x80 - ' ' || byte == '\n';
}

/* How many bytes stay as they are. Whole blocks go first, which compilers do in vectors. */
static size_t plain_length(const unsigned char *at, size_t left)
{
    enum { BLOCK = 32 };
    size_t length = 0;
    for (; left - length >= BLOCK; length += BLOCK) {
        unsigned char others = 0;
        for (size_t i = 0; i < BLOCK; i++)
            others |= (unsigned char)!is_plain(at[length + i]);
        if (others)
            break;
    }
    while (length < left && is_plain(at[length]))
        length++;
    return length;
}

static bool decode_chunk(struct source *source, struct error *error)
{
    const unsigned char *at = source->raw, *end = at + source->raw_length;
    char *to = text_extend(&source->text, 3 * source->raw_length);
    bool binary = false;
    while (at < end && !binary) {
        if (source->unit == 1 && !source->after_return && !source->in_escape) {
            size_t plain = plain_length(at, (size_t)(end - at));
            memcpy(to, at, plain);
            to += plain;
            at += plain;
        }
        uint32_t character;
        size_t used = decode(source, at, (size_t)(end - at), &character);
        if (!used)
            break;
        at += used;
        binary = !character;
        character = simplify(source, character);
        if (character)
            to = encode(to, character);
    }
    *to = '\0';
    source->text.length = (size_t)(to - source->text.data);
    source->raw_length = (size_t)(end - at);
    memmove(source->raw, at, source->raw_length);
    if (binary)
        return FAIL(error, STATUS_USAGE, "%s is not text: it has a NUL byte", source->name);
    if (source->ended && source->raw_length)
        return FAIL(error, STATUS_USAGE, "%s is cut off in the middle of a UTF-%zu character",
                    source->name, 8 * source->unit);
    return true;
}

static bool read_chunk(struct source *source, struct error *error)
{
    do {
        ssize_t got =
            read(source->fd, source->raw + source->raw_length, CHUNK - source->raw_length);
        if (got >= 0) {
            source->raw_length += (size_t)got;
            source->ended = !got;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            return FAIL(error, STATUS_USAGE, "cannot read %s: %s", source->name, strerror(errno));
        }
    } while (!source->unit && !source->ended && source->raw_length < SAMPLE);
    if (!source->unit)
        recognise_encoding(source);
    return decode_chunk(source, error);
}

static bool too_large(const struct source *source, const char *what, struct error *error)
{
    return FAIL(error, STATUS_USAGE, "%s: %s is larger than the limit of %zu MiB", source->name,
                what, source->limit >> 20);
}

const char *source_all(struct source *source, struct error *error)
{
    struct stat file;
    bool fits = fstat(source->fd, &file) != 0 || !S_ISREG(file.st_mode) ||
                (uint64_t)file.st_size <= source->limit;
    while (fits && !source->ended) {
        if (!read_chunk(source, error))
            return NULL;
        fits = source->text.length <= source->limit;
    }
    return fits || too_large(source, "the file", error) ? source->text.data : NULL;
}

static void close_line(struct source *source)
{
    if (source->line_open)
        source->text.data[source->next - 1] = '\n';
    source->line_open = false;
}

bool source_line(struct source *source, struct line *line, struct error *error)
{
    struct text *text = &source->text;
    close_line(source);
    size_t searched = source->next;
    char *newline;
    while (!(newline = memchr(text->data + searched, '\n', text->length - searched)) &&
           !source->ended) {
        if (source->rewound && source->next) {
            text->length -= source->next;
            memmove(text->data, text->data + source->next, text->length);
            source->next = 0;
        }
        searched = text->length;
        if (searched > source->limit)
            return too_large(source, source->rewound ? "a line" : "the first board or line", error);
        if (!read_chunk(source, error))
            return false;
    }
    line->text = source->next < text->length ? text->data + source->next : NULL;
    line->number = source->line_number += line->text != NULL;
    source->next = newline ? (size_t)(newline + 1 - text->data) : text->length;
    source->line_open = newline;
    if (newline)
        *newline = '\0';
    return true;
}

void source_rewind(struct source *source)
{
    close_line(source);
    source->next = 0;
    source->line_number = 0;
    source->rewound = true;
}
