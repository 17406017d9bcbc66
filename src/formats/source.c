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
enum { CHUNK = 1 << 16, LONGEST_MARK = 4, LONGEST_SEQUENCE = 64 };

struct source {
    int fd;
    const char *name, *encoding; /* that a byte-order mark gave, or NULL */
    size_t limit;
    iconv_t converter;
    struct text raw, text;
    size_t ready, next; /* how much of the text is simplified, and where the next line starts */
    bool started, ended, rewound;
    uint64_t line_number;
};

/* The ASCII counterpart of each of these characters; 0 drops it. */
static const struct {
    char ascii;
    const char *characters;
} counterparts[] = {
    {' ', "\t\v\f\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"},
    {0, "\x1a\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"},
    {'\n', "\r\u2028\u2029"},
    {'-', "‐‑‒–—―−⬛"},
    {'\'', "‘’"},
    {'"', "“”"},
    {',', "、"},
    {'|', "│┃┆┇┊┋║"},
    {'.', "·□⬜"},
    {'~', "■"},
    {'Q', "♕♛👑"},
    {'X', "×✕✖✗✘❌"},
};

struct source *source_of_text(const char *name, char *text)
{
    struct source *source = alloc_zeroed(1, sizeof *source);
    size_t length = strlen(text);
    *source = (struct source){.name = name, .limit = SIZE_MAX, .ready = length, .ended = true};
    source->text = (struct text){text, length, length + 1};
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
    struct source *source = source_of_text(piped ? "standard input" : path, alloc_string(""));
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

/* iconv takes the order of the bytes from the mark. */
static const char *marked_encoding(const char *at, size_t length)
{
    if (length >= 4 && (!memcmp(at, "\xff\xfe\0\0", 4) || !memcmp(at, "\0\0\xfe\xff", 4)))
        return "UTF-32";
    return !strncmp(at, "\xff\xfe", 2) || !strncmp(at, "\xfe\xff", 2) ? "UTF-16" : NULL;
}

/* Replaces the text from `start` on by its UTF-8. Part of a character waits in `raw`. */
static bool convert(struct source *source, size_t start, struct error *error)
{
    struct text *text = &source->text, *raw = &source->raw;
    iconv_t converter =
        source->converter ? source->converter : iconv_open("UTF-8", source->encoding);
    if ((intptr_t)converter == -1)
        return FAIL(error, STATUS_USAGE, "cannot read %s: %s", source->name, strerror(errno));
    source->converter = converter;
    text_add(raw, text->data + start, text->length - start);
    text->length = start;
    size_t room = 2 * raw->length;
    char *from = raw->data, *to = text_extend(text, room);
    if (iconv(converter, &from, &raw->length, &to, &room) == (size_t)-1 &&
        (errno != EINVAL || source->ended))
        return FAIL(error, STATUS_USAGE, "%s is %s in the middle of a %s character", source->name,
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
    char character[5] = {0};
    memcpy(character, at, length);
    /* Bytes of some other encoding may look like the start of a character. */
    unsigned char lead = (unsigned char)*at;
    bool whole = length == 1U + (lead >= 0x80) + (lead >= 0xe0) + (lead >= 0xf0);
    for (size_t i = 0; whole && i < LENGTH_OF(counterparts); i++)
        if (strstr(counterparts[i].characters, character)) {
            **to = counterparts[i].ascii;
            *to += **to != 0;
            return at + length;
        }
    bool wide = length == 3 && strcmp(character, "！") >= 0 && strcmp(character, "～") <= 0;
    if (wide || (length == 3 && strcmp(character, "─") >= 0 && strcmp(character, "╿") <= 0)) {
        *(*to)++ = (char)(wide ? (at[1] & 1) * 64 + (at[2] & 0x3f) + ' ' : '=');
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
            return FAIL(error, STATUS_USAGE,
                        "%s is not text: it has a NUL byte. If it is UTF-16 without a byte-order "
                        "mark, convert it with iconv -f UTF-16LE -t UTF-8 (or UTF-16BE)",
                        source->name);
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
    } while (!source->started && !source->ended && text->length < LONGEST_MARK);
    if (!source->started)
        source->encoding = marked_encoding(text->data, text->length);
    source->started = true;
    return (!source->encoding || convert(source, start, error)) && simplify(source, error);
}

static bool too_large(const struct source *source, const char *what, struct error *error)
{
    return FAIL(error, STATUS_USAGE, "%s: %s is larger than the limit of %zu MiB", source->name,
                what, source->limit >> 20);
}

char *source_load(const char *path, size_t limit, struct error *error)
{
    struct source *source = source_open(path, limit, error);
    struct stat file;
    bool read = source && (fstat(source->fd, &file) != 0 || (uint64_t)file.st_size <= limit ||
                           too_large(source, "the file", error));
    while (read && !source->ended)
        read = read_chunk(source, error) &&
               (source->text.length <= limit || too_large(source, "the file", error));
    char *all = read ? source->text.data : NULL;
    if (read)
        source->text.data = NULL;
    source_close(source);
    return all;
}

bool source_line(struct source *source, struct line *line, struct error *error)
{
    struct text *text = &source->text;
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
    if (newline)
        *newline = '\0';
    return true;
}

void source_look_again(struct source *source)
{
    /* source_line put a NUL in place of each newline. */
    for (char *at = source->text.data; (at += strlen(at)) < source->text.data + source->next;)
        *at = '\n';
    source->line_number = source->next = 0;
}

void source_rewind(struct source *source)
{
    source_look_again(source);
    source->rewound = true;
}
