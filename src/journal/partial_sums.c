#include "journal/partial_sums.h"

#include "formats/source.h"
#include "journal/record_header.h"
#include "system/alloc.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define RECORD_MAGIC "nqueens-mpi-record"

/* A plan with every square of the largest board in it fits a line of this size. */
enum { RECORD_FORMAT = 1, LONGEST_LINE = 16 << 20 };

/* No sum of parts can overflow, and no count comes near it. */
#define LARGEST_SUM (~(count128)0 / MOST_PARTS)

static const char *const remark_names[REMARKS] = {
    "published-by", "counted-by", "began",   "ended", "core-hours",
    "cpu",          "kernel",     "audited", "check", "warning",
};

void remarks_add(struct text *remarks, enum remark kind, const char *words)
{
    text_printf(remarks, "%s ", remark_names[kind]);
    for (; *words; words++)
        text_add(remarks, *words >= ' ' && *words <= '~' ? words : "?", 1);
    text_puts(remarks, "\n");
}

void partial_sums_write(const struct partial_sums *sums, const struct text *remarks,
                        struct text *text)
{
    text_printf(text, RECORD_MAGIC " %d\ntotal %s\nplan ", RECORD_FORMAT, COUNT_TEXT(sums->total));
    header_spell_plan(text, &sums->plan);
    text_printf(text, "\nscale %u\n%sparts %" PRIu64 "\n", sums->plan.method->scale, remarks->data,
                sums->parts);
    for (uint64_t part = 0; part < sums->parts; part++)
        text_printf(text, "part %" PRIu64 " %s\n", part, COUNT_TEXT(sums->at[part].sum));
    text_puts(text, "end\n");
}

struct sums_reader {
    struct partial_sums *sums;
    const char *name;
    uint64_t line_number;
    bool has_total, has_end;
    struct error *error;
};

static bool broken(const struct sums_reader *reader, const char *cause)
{
    return FAIL(reader->error, STATUS_USAGE, "%s, line %" PRIu64 ": %s", reader->name,
                reader->line_number, cause);
}

/* Each takes one whole word, and the space after it. */
static bool take_word(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0 || ((*at)[length] && (*at)[length] != ' '))
        return false;
    *at += length + ((*at)[length] == ' ');
    return true;
}

static bool take_number(const char **at, count128 *number)
{
    const char *next = *at;
    for (*number = 0; isdigit((unsigned char)*next) && *number <= LARGEST_SUM; next++)
        *number = *number * 10 + (unsigned)(*next - '0');
    if (next == *at || *number > LARGEST_SUM || !take_word(&next, ""))
        return false;
    *at = next;
    return true;
}

static bool add_part(struct sums_reader *reader, count128 index, count128 sum)
{
    struct partial_sums *sums = reader->sums;
    if (index >= sums->parts)
        return broken(reader, sums->is_record ? "this part is not below the number of parts"
                                              : "chunks are numbered from 0 to 4095");
    struct partial_sum *part = &sums->at[index];
    if (part->listed && part->sum != sum)
        return broken(reader, "an earlier line gives another sum for the same part");
    sums->listed += !part->listed;
    *part = (struct partial_sum){true, sum};
    return true;
}

static bool read_chunk(struct sums_reader *reader, const char *at)
{
    count128 chunk, sum, milliseconds;
    if (take_number(&at, &chunk) && take_number(&at, &sum) && take_number(&at, &milliseconds) &&
        take_word(&at, "ok") && !*at)
        return add_part(reader, chunk, sum);
    return broken(
        reader,
        reader->sums->listed
            ? "a line of a ColorSplit checkpoint reads 'CHUNK SUM MILLISECONDS ok'"
            : "this is neither a record from publish, which begins with '" RECORD_MAGIC
              "', nor a ColorSplit checkpoint, whose lines read 'CHUNK SUM MILLISECONDS ok'");
}

static bool read_plan(struct sums_reader *reader, const char *at)
{
    struct error refusal;
    return header_read_plan(at, "the plan", &reader->sums->plan, &reader->sums->problem,
                            &refusal) ||
           broken(reader, refusal.message);
}

static bool read_record_line(struct sums_reader *reader, const char *at)
{
    struct partial_sums *sums = reader->sums;
    count128 first, second;
    if (reader->has_end)
        return broken(reader, "the record goes on after its end");
    if (take_word(&at, "part"))
        return take_number(&at, &first) && take_number(&at, &second) && !*at
                   ? add_part(reader, first, second)
                   : broken(reader, "a part reads 'part NUMBER SUM'");
    if (take_word(&at, "total")) {
        bool sound = !reader->has_total && take_number(&at, &sums->total) && !*at;
        reader->has_total = true;
        return sound || broken(reader, "a record has one total, which is a whole number");
    }
    if (take_word(&at, "plan"))
        return sums->plan.method ? broken(reader, "a record has one plan") : read_plan(reader, at);
    if (take_word(&at, "scale"))
        return (sums->plan.method && take_number(&at, &first) && !*at &&
                first == sums->plan.method->scale) ||
               broken(reader, "the scale must follow the plan, and be that of its method");
    if (take_word(&at, "parts")) {
        bool sound =
            !sums->parts && take_number(&at, &first) && !*at && first && first <= MOST_PARTS;
        sums->parts = sound ? (uint64_t)first : 0;
        return sound || broken(reader, "a record has one number of parts, from 1 to 4096");
    }
    reader->has_end = strcmp(at, "end") == 0;
    for (size_t i = 0; i < REMARKS; i++)
        if (take_word(&at, remark_names[i]))
            return true;
    return reader->has_end || broken(reader, "a record has no such line");
}

static bool read_sums_line(struct sums_reader *reader, const char *at)
{
    struct partial_sums *sums = reader->sums;
    if (sums->is_record)
        return read_record_line(reader, at);
    if (sums->listed || !take_word(&at, RECORD_MAGIC)) {
        sums->parts = MOST_PARTS;
        return read_chunk(reader, at);
    }
    sums->is_record = true;
    count128 format;
    if (!take_number(&at, &format) || !format)
        return broken(reader, "the version of the record's format is missing");
    return (format == RECORD_FORMAT && !*at) ||
           broken(reader, "this format of record needs a newer release");
}

static bool check_whole(const struct sums_reader *reader)
{
    const struct partial_sums *sums = reader->sums;
    if (!sums->is_record)
        return sums->listed ||
               FAIL(reader->error, STATUS_USAGE, "%s holds no partial sums", reader->name);
    if (!reader->has_end)
        return broken(reader, "the record is cut short here");
    if (!reader->has_total || !sums->plan.method || !sums->parts)
        return broken(reader, "the record ends without its total, its plan or its parts");
    for (uint64_t part = 0; part < sums->parts; part++)
        if (!sums->at[part].listed)
            return FAIL(reader->error, STATUS_USAGE,
                        "%s, line %" PRIu64 ": the record ends without part %" PRIu64, reader->name,
                        reader->line_number, part);
    return true;
}

/* The words of the line with one space between them; none for a comment. */
static const char *words_of(const char *line, struct text *words)
{
    text_clear(words);
    line += strspn(line, " ");
    while (*line && (*line != '#' || words->length)) {
        size_t length = strcspn(line, " ");
        text_puts(words, words->length ? " " : "");
        text_add(words, line, length);
        line += length + strspn(line + length, " ");
    }
    return words->data;
}

static bool read_sums(struct sums_reader *reader, struct source *source)
{
    struct text words = {0};
    struct line line;
    bool ok;
    while ((ok = source_line(source, &line, reader->error)) && line.text) {
        reader->line_number = line.number;
        if (*words_of(line.text, &words) && !(ok = read_sums_line(reader, words.data)))
            break;
    }
    text_free(&words);
    return ok && check_whole(reader);
}

/* As in colorsplit_n28.ckpt; -1 if the name has no such part. */
static int size_in_name(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (const char *at = name; *at; at++)
        if (tolower((unsigned char)*at) == 'n' && (at == name || !isalpha((unsigned char)at[-1])) &&
            strspn(at + 1, "0123456789") == 2)
            return 10 * (at[1] - '0') + at[2] - '0';
    return -1;
}

struct partial_sums *partial_sums_read(const char *path, struct error *error)
{
    struct source *source = source_open(path, LONGEST_LINE, error);
    if (!source)
        return NULL;
    source_rewind(source);
    struct partial_sums *sums = alloc_zeroed(1, sizeof *sums);
    sums->problem.n = size_in_name(path);
    struct sums_reader reader = {.sums = sums, .name = source_name(source), .error = error};
    bool read = read_sums(&reader, source);
    source_close(source);
    if (read)
        return sums;
    partial_sums_free(sums);
    return NULL;
}

void partial_sums_free(struct partial_sums *sums)
{
    if (sums)
        problem_free(&sums->problem);
    free(sums);
}
