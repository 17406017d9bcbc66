#include "formats/source.h"

#include "formats/notation.h"
#include "system/alloc.h"
#include "system/text.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* No character, line end or colour code is longer than LONGEST_SEQUENCE. */
enum { CHUNK = 1 << 16, SAMPLE = 256, LONGEST_SEQUENCE = 64 };

struct source {
    int fd;
    const char *name, *encoding; /* NULL for an encoding of bytes, which needs no conversion */
    size_t limit;
    iconv_t converter;
    struct text raw, text;
    size_t ready, next; /* how much of the text is simplified, and where the next line starts */
    bool started, ended, rewound;
    bool line_open; /* the newline before `next` is a NUL for now */
    uint64_t line_number;
};

/* The ASCII character for each range; 0 drops it. The single bytes above 127 are Latin-1's. */
static const struct {
    const char *first, *last;
    char ascii;
} counterparts[] = {
    {"\t", "\t", ' '},         {"\v", "\f", ' '},
    {"\r", "\r", '\n'},        {"\x1a", "\x1a", 0},
    {"\x85", "\x85", '\n'},    {"\xa0", "\xa0", ' '},
    {"\xb7", "\xb7", '.'},     {"\xc2\x85", "\xc2\x85", '\n'},
    {"\u00a0", "\u00a0", ' '}, {"·", "·", '.'},
    {"\u2000", "\u200a", ' '}, {"\u200b", "\u200f", 0},
    {"‐", "―", '-'},           {"‘", "’", '\''},
    {"“", "”", '"'},           {"\u2028", "\u2029", '\n'},
    {"\u202f", "\u202f", ' '}, {"\u2060", "\u2060", 0},
    {"−", "−", '-'},           {"│", "┃", '|'},
    {"┆", "┇", '|'},           {"┊", "┋", '|'},
    {"║", "║", '|'},           {"─", "╿", '='},
    {"□", "□", '.'},           {"⬜", "⬜", '.'},
    {"■", "■", '~'},           {"⬛", "⬛", '-'},
    {"♕", "♕", 'Q'},           {"♛", "♛", 'Q'},
    {"\u3000", "\u3000", ' '}, {"、", "、", ','},
    {"\ufe0e", "\ufe0f", 0},   {"\ufeff", "\ufeff", 0},
};

struct source *source_of_text(const char *name, const char *text)
{
    struct source *source = alloc_zeroed(1, sizeof *source);
    *source = (struct source){.name = name, .ready = strlen(text), .ended = true};
    text_puts(&source->text, text);
    return source;
}

struct source *source_open(const char *path, size_t limit, struct error *error)
{
    bool piped = !path || strcmp(path, "-") == 0;
    int fd = piped ? STDIN_FILENO : open(path, O_RDONLY);
    if (fd < 0) {
        error_set(error, STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    struct source *source = source_of_text(piped ? "standard input" : path, "");
    source->fd = fd;
    source->limit = limit;
    source->ended = false;
    return source;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->fd != STDIN_FILENO)
        close(source->fd);
    if (source->converter)
        iconv_close(source->converter);
    text_free(&source->raw);
    text_free(&source->text);
    free(source);
}

const char *source_name(const struct source *source)
{
    return source->name;
}

/* The NUL bytes of ASCII characters show the wide encodings, with or without a mark. */
static const char *wide_encoding(const unsigned char *bytes, size_t length)
{
    size_t zeros[4] = {0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 4] += !bytes[i];
    size_t even = zeros[0] + zeros[2], odd = zeros[1] + zeros[3];
    bool big = 2 * (zeros[0] + zeros[1]) == length, little = 2 * (zeros[2] + zeros[3]) == length;
    if (length % 4 == 0 && big != little)
        return big ? "UTF-32BE" : "UTF-32LE";
    if (length >= 2 && bytes[0] + bytes[1] == 0xff + 0xfe)
        return bytes[0] == 0xfe ? "UTF-16BE" : "UTF-16LE";
    if (MAX(even, odd) > length / 8 + 4 * MIN(even, odd))
        return even > odd ? "UTF-16BE" : "UTF-16LE";
    return NULL;
}

/* Replaces the text from `start` on by its UTF-8. Part of a character waits in `raw`. */
static bool convert(struct source *source, size_t start, struct error *error)
{
    struct text *text = &source->text, *raw = &source->raw;
    iconv_t converter =
        source->converter ? source->converter : iconv_open("UTF-8", source->encoding);
    if ((intptr_t)converter == -1)
        return FAIL(error, STATUS_USAGE, "%s: this system cannot read %s", source->name,
                    source->encoding);
    source->converter = converter;
    text_add(raw, text->data + start, text->length - start);
    text->length = start;
    size_t room = 2 * raw->length;
    char *from = raw->data, *to = text_extend(text, room);
    if (iconv(converter, &from, &raw->length, &to, &room) == (size_t)-1 &&
        (errno != EINVAL || source->ended))
        return FAIL(error, STATUS_USAGE, "%s is %s in the middle of a %.6s character", source->name,
                    errno == EINVAL ? "cut off" : "damaged", source->encoding);
    memmove(raw->data, from, raw->length);
    text->length -= room;
    *to = '\0';
    return true;
}

const char *source_simplify_character(const char *at, char **to)
{
    const char *code = at[0] == '\x1b' ? skip_any(at + 1, "[:;" DIGITS) : at;
    if (code > at || (at[0] == '\r' && at[1] == '\n'))
        return code + (code == at || is_one_of(*code, "mK"));
    size_t length = character_size(at);
    if (length == 3 && strncmp(at, "！", 3) >= 0 && strncmp(at, "～", 3) <= 0) {
        *(*to)++ = (char)((at[1] & 1) * 64 + (at[2] & 0x3f) + ' ');
        return at + length;
    }
    for (size_t i = 0; i < LENGTH_OF(counterparts); i++)
        if (*at == *counterparts[i].first || *at == *counterparts[i].last)
            if (strncmp(at, counterparts[i].first, length) >= 0 &&
                strncmp(at, counterparts[i].last, length) <= 0 &&
                strlen(counterparts[i].first) == length) {
                **to = counterparts[i].ascii;
                *to += **to != 0;
                return at + length;
            }
    *to = (char *)memmove(*to, at, length) + length;
    return at + length;
}

static inline bool is_plain(char byte)
{
    return (unsigned char)(byte - ' ') < 0x80 - ' ' || byte == '\n';
}

/* How many bytes stay as they are. Whole blocks go first, which compilers do in vectors. */
static size_t plain_length(const char *at, size_t left)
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

static bool simplify(struct source *source, struct error *error)
{
    struct text *text = &source->text;
    char *to = text->data + source->ready;
    const char *at = to, *end = text->data + text->length;
    const char *stop = source->ended ? end : end - MIN(end - at, LONGEST_SEQUENCE);
    while (at < stop) {
        size_t plain = plain_length(at, (size_t)(stop - at));
        if (!*at)
            return FAIL(error, STATUS_USAGE, "%s is not text: it has a NUL byte", source->name);
        if (to != at)
            memmove(to, at, plain);
        to += plain;
        at = plain ? at + plain : source_simplify_character(at, &to);
    }
    memmove(to, at, (size_t)(end - at) + 1);
    text->length -= (size_t)(at - to);
    source->ready = (size_t)(to - text->data);
    return true;
}

static bool read_chunk(struct source *source, struct error *error)
{
    struct text *text = &source->text;
    size_t start = text->length;
    do {
        ssize_t got = read(source->fd, text_extend(text, CHUNK), CHUNK);
        text->length -= CHUNK - (size_t)MAX(got, 0);
        text->data[text->length] = '\0';
        source->ended = !got;
        if (got < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
        else if (got < 0 && errno != EINTR)
            return FAIL(error, STATUS_USAGE, "cannot read %s: %s", source->name, strerror(errno));
    } while (!source->started && !source->ended && text->length < SAMPLE);
    if (!source->started)
        source->encoding = wide_encoding((unsigned char *)text->data, MIN(text->length, SAMPLE));
    source->started = true;
    return (!source->encoding || convert(source, start, error)) && simplify(source, error);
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
    while (!(newline = memchr(text->data + searched, '\n', source->ready - searched)) &&
           !source->ended) {
        if (source->rewound && source->next) {
            text->length -= source->next;
            source->ready -= source->next;
            memmove(text->data, text->data + source->next, text->length);
            source->next = 0;
        }
        searched = source->ready;
        if (searched > source->limit)
            return too_large(source, source->rewound ? "a line" : "the first board or line", error);
        if (!read_chunk(source, error))
            return false;
    }
    line->text = source->next < source->ready ? text->data + source->next : NULL;
    line->length = (newline ? (size_t)(newline - text->data) : source->ready) - source->next;
    line->number = source->line_number += line->text != NULL;
    source->next = newline ? (size_t)(newline + 1 - text->data) : source->ready;
    source->line_open = newline;
    if (newline)
        *newline = '\0';
    return true;
}

void source_look_again(struct source *source)
{
    close_line(source);
    source->next = 0;
    source->line_number = 0;
}

void source_rewind(struct source *source)
{
    source_look_again(source);
    source->rewound = true;
}
