#include "record/record.h"

#include "formats/source.h"
#include "journal/header.h"
#include "system/alloc.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define RECORD_MAGIC "nqueens-mpi-record"

/* A plan with every square of the largest board in it fits a line of this size. */
enum { RECORD_FORMAT = 2, LONGEST_LINE = 16 << 20 };

/* No sum of parts can overflow, and no count comes near it. */
#define LARGEST_SUM (~(count128)0 / MOST_PARTS)

const char *const remark_names[REMARKS] = {
    "published-by", "counted-by", "build",         "began",   "ended", "core-hours", "cpu",
    "kernel",       "audited",    "counted-twice", "differs", "check", "error",      "warning",
};

void record_remark(struct record *record, enum remark kind, const char *words)
{
    char *plain = alloc_string(*words ? words : "unknown");
    for (char *at = plain; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    names_number(&record->remarks[kind], plain);
    free(plain);
}

void record_write(const struct record *record, struct text *text)
{
    text_printf(text, RECORD_MAGIC " %d\ntotal %s\n", RECORD_FORMAT, COUNT_TEXT(record->total));
    if (record->has_unique)
        text_printf(text, "unique %s\n", COUNT_TEXT(record->unique));
    text_puts(text, "plan ");
    header_spell_plan(text, &record->plan);
    text_printf(text, "\nscale %u\n", record->plan.method->scale);
    for (enum remark kind = 0; kind < REMARKS; kind++)
        for (uint32_t i = 0; i < record->remarks[kind].count; i++)
            text_printf(text, "%s %s\n", remark_names[kind], record->remarks[kind].strings[i]);
    text_printf(text, "parts %" PRIu64 "\n", record->parts);
    for (uint64_t part = 0; part < record->parts; part++)
        text_printf(text, "part %" PRIu64 " %s\n", part, COUNT_TEXT(record->at[part].sum));
    text_puts(text, "end\n");
}

struct record_reader {
    struct record *record;
    const char *name;
    uint64_t line_number, cut_lines, first_cut_line;
    bool has_total, has_end;
    struct error *error;
};

static bool broken(const struct record_reader *reader, const char *cause)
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

static bool add_part(struct record_reader *reader, count128 index, count128 sum)
{
    struct record *record = reader->record;
    if (index >= record->parts)
        return broken(reader, !record->is_checkpoint ? "this part is not below the number of parts"
                                                     : "chunks are numbered from 0 to 4095");
    struct partial_sum *part = &record->at[index];
    if (part->listed && part->sum != sum)
        return broken(reader, "an earlier line gives another sum for the same part");
    record->listed += !part->listed;
    *part = (struct partial_sum){true, sum};
    return true;
}

static bool refuse_chunk(const struct record_reader *reader)
{
    return broken(
        reader,
        reader->record->listed
            ? "a line of a ColorSplit checkpoint reads 'CHUNK SUM MILLISECONDS ok'"
            : "this is neither a record from publish, which begins with '" RECORD_MAGIC
              "', nor a ColorSplit checkpoint, whose lines read 'CHUNK SUM MILLISECONDS ok'");
}

/* A run that is killed leaves the start of a line, and the next run may go on in the same one. */
static bool read_chunk(struct record_reader *reader, const char *line)
{
    const char *at = line;
    count128 chunk, sum, milliseconds;
    if (take_number(&at, &chunk) && take_number(&at, &sum) && take_number(&at, &milliseconds) &&
        take_word(&at, "ok") && !*at)
        return add_part(reader, chunk, sum);
    if (!isdigit((unsigned char)*line) || line[strspn(line, "0123456789 ok")])
        return refuse_chunk(reader);
    if (!reader->cut_lines++)
        reader->first_cut_line = reader->line_number;
    return true;
}

static bool read_plan(struct record_reader *reader, const char *at)
{
    struct error refusal;
    return header_read_plan(at, "the plan", &reader->record->plan, &reader->record->problem,
                            &refusal) ||
           broken(reader, refusal.message);
}

static bool read_record_line(struct record_reader *reader, const char *at)
{
    struct record *record = reader->record;
    count128 first, second;
    if (reader->has_end)
        return broken(reader, "the record goes on after its end");
    if (take_word(&at, "part"))
        return take_number(&at, &first) && take_number(&at, &second) && !*at
                   ? add_part(reader, first, second)
                   : broken(reader, "a part reads 'part NUMBER SUM'");
    if (take_word(&at, "total")) {
        bool sound = !reader->has_total && take_number(&at, &record->total) && !*at;
        reader->has_total = true;
        return sound || broken(reader, "a record has one total, which is a whole number");
    }
    if (take_word(&at, "unique")) {
        bool sound = !record->has_unique && take_number(&at, &record->unique) && !*at;
        record->has_unique = true;
        return sound || broken(reader, "a record has at most one unique count, a whole number");
    }
    if (take_word(&at, "plan"))
        return record->plan.method ? broken(reader, "a record has one plan")
                                   : read_plan(reader, at);
    if (take_word(&at, "scale"))
        return (record->plan.method && take_number(&at, &first) && !*at &&
                first == record->plan.method->scale) ||
               broken(reader, "the scale must follow the plan, and be that of its method");
    if (take_word(&at, "parts")) {
        bool sound =
            !record->parts && take_number(&at, &first) && !*at && first && first <= MOST_PARTS;
        record->parts = sound ? (uint64_t)first : 0;
        return sound || broken(reader, "a record has one number of parts, from 1 to 4096");
    }
    reader->has_end = strcmp(at, "end") == 0;
    for (enum remark kind = 0; kind < REMARKS; kind++)
        if (take_word(&at, remark_names[kind])) {
            record_remark(record, kind, at);
            return true;
        }
    return reader->has_end || broken(reader, "a record has no such line");
}

static bool read_line(struct record_reader *reader, const char *at)
{
    struct record *record = reader->record;
    if (!record->is_checkpoint)
        return read_record_line(reader, at);
    if (record->parts || !take_word(&at, RECORD_MAGIC)) {
        record->parts = MOST_PARTS;
        return read_chunk(reader, at);
    }
    record->is_checkpoint = false;
    count128 format;
    if (!take_number(&at, &format) || !format)
        return broken(reader, "the version of the record's format is missing");
    return (format <= RECORD_FORMAT && !*at) ||
           broken(reader, "this format of record needs a newer release");
}

static bool check_checkpoint(struct record_reader *reader)
{
    reader->line_number = reader->first_cut_line;
    if (!reader->record->listed)
        return reader->cut_lines
                   ? refuse_chunk(reader)
                   : FAIL(reader->error, STATUS_USAGE, "%s holds no partial sums", reader->name);
    if (reader->cut_lines)
        note("%s, line %" PRIu64 ": this line is cut off, and is passed over%s", reader->name,
             reader->line_number, reader->cut_lines > 1 ? ", as are later ones like it" : "");
    return true;
}

static bool check_record(const struct record_reader *reader)
{
    const struct record *record = reader->record;
    if (!reader->has_end)
        return broken(reader, "the record is cut short here");
    if (!reader->has_total || !record->plan.method || !record->parts)
        return broken(reader, "the record ends without its total, its plan or its parts");
    for (uint64_t part = 0; part < record->parts; part++)
        if (!record->at[part].listed)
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

static bool read_lines(struct record_reader *reader, struct source *source)
{
    struct text words = {0};
    struct line line;
    bool ok;
    while ((ok = source_line(source, &line, reader->error)) && line.text) {
        reader->line_number = line.number;
        if (*words_of(line.text, &words) && !(ok = read_line(reader, words.data)))
            break;
    }
    text_free(&words);
    return ok && (reader->record->is_checkpoint ? check_checkpoint(reader) : check_record(reader));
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

struct record *record_read(const char *path, struct error *error)
{
    struct source *source = source_open(path, LONGEST_LINE, error);
    if (!source)
        return NULL;
    source_rewind(source);
    struct record *record = alloc_zeroed(1, sizeof *record);
    record->is_checkpoint = true; /* until a first line says otherwise */
    record->problem.n = size_in_name(path);
    struct record_reader reader = {.record = record, .name = source_name(source), .error = error};
    bool read = read_lines(&reader, source);
    source_close(source);
    if (read)
        return record;
    record_free(record);
    return NULL;
}

void record_free(struct record *record)
{
    if (!record)
        return;
    problem_free(&record->problem);
    for (enum remark kind = 0; kind < REMARKS; kind++)
        names_free(&record->remarks[kind]);
    free(record);
}
