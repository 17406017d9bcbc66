#include "readers/table.h"

#include "formats/notation.h"
#include "readers/form.h"

#include <stdlib.h>
#include <string.h>

/* Without its quotes and the blanks around it. */
struct field_text {
    const char *at, *end;
};

/* Steps `*next` over a field. False after the last. */
static bool next_field(const char **next, char separator, struct field_text *field)
{
    if (!*next)
        return false;
    const char *at = skip_any(*next, " ");
    bool quotes = *at == '"', quoted = false;
    *field = (struct field_text){at + quotes, at + quotes};
    for (; *at && (quoted || *at != separator); at++) {
        quoted ^= quotes && *at == '"';
        field->end = is_one_of(*at, " \"") ? field->end : at + 1;
    }
    *next = *at ? at + 1 : NULL;
    return true;
}

enum { LETTER_STEM = 1, SQUARE_STEM, NUMBER_STEM };

/* A name is a stem and a place in its series: "q3" and "c" are third. Other names give 0. */
static uint64_t stem_of(struct field_text field, int *place)
{
    uint64_t stem = NUMBER_STEM;
    int numbers = 0;
    for (const char *at = field.at; at < field.end;) {
        numbers += is_digit(*at) + 2 * is_one_of(*at, "(:="); /* those stand before values */
        stem = is_digit(*at) ? stem : extend_hash(stem, *at);
        at = is_digit(*at) ? read_digits(at, place) : at + 1;
    }
    if (numbers)
        return numbers == 1 && (stem == NUMBER_STEM || is_word_character(*field.at)) ? stem : 0;
    size_t length = (size_t)(field.end - field.at);
    *place = length == 1 ? (*field.at | 0x20) - 'a' + 1 : !is_word(field.at, length, "row");
    if (length == 1)
        return is_letter(*field.at) ? LETTER_STEM : 0;
    return !*place || is_word(field.at, length, "col") || is_word(field.at, length, "column")
               ? SQUARE_STEM
               : 0;
}

/* Every series has a place 1. A number among the names makes the line no header, except in the
 * ",0,1,2,3" of pandas. Neither is "a1 a2 a3 a4" one, which names squares. */
bool table_read_header(struct table *table, const char *line)
{
    const char *separator = strpbrk(line, ",;|"), *next = line;
    struct table found = {*(separator ? separator : " "), .board = table->board};
    uint64_t series = 0;
    int place = 0, base = 1, last = -1;
    for (struct field_text field; next_field(&next, found.separator, &field); found.width++) {
        uint64_t stem = stem_of(field, &place);
        if (stem == NUMBER_STEM && (*line != ',' || (size_t)place + 1 != found.width))
            return false;
        series = !series && place == 1 ? stem : series;
    }
    if (!series || *skip_any(line, " ") == '<' ||
        (!separator && *line < 'q' && *line >= 'a' && is_digit(line[1])))
        return false;
    int *queen = found.queen_of = alloc_zeroed(found.width, sizeof *queen), most = 0;
    for (struct field_text field; next_field(&line, found.separator, &field); queen++) {
        /* A letter far down the alphabet, such as "n" or "t", names a remark. */
        bool named = stem_of(field, &place) == series &&
                     (series != LETTER_STEM || (size_t)place <= found.width);
        *queen = named ? place : -1;
        found.queens += named;
        found.reordered |= named && place < last;
        last = named ? place : last;
        most = MAX(most, *queen);
        base &= *queen != 0;
    }
    for (size_t i = 0; i < found.width; i++)
        found.queen_of[i] -= base;
    bool all = found.queens == found.width, few = series == SQUARE_STEM || (all && separator);
    bool sound =
        (size_t)(most - base) + 1 == found.queens && found.queens >= (few ? 2 : FEWEST_QUEENS);
    if (!sound || (all && !found.reordered)) {
        free(found.queen_of);
        found.queen_of = NULL;
    }
    if (sound) {
        free(table->queen_of);
        *table = found;
    }
    return sound;
}

const char *table_board(struct table *table, const char *line, const char **refusal)
{
    struct field_text *queens =
        table->queen_of ? alloc_zeroed(table->queens, sizeof *queens) : NULL;
    size_t count = 0, numbers = 0;
    bool surplus = false, words = false, sums = false;
    const char *next = table->queens ? line : NULL;
    for (struct field_text field; next_field(&next, table->separator, &field); count++) {
        bool queen = count < table->width && (!queens || table->queen_of[count] >= 0);
        if (queens && queen)
            queens[table->queen_of[count]] = field;
        numbers += queen && read_integer(field.at, &(int){0}) == field.end;
        sums |= !count && !queen && is_word(field.at, (size_t)(field.end - field.at), "total");
        words |= is_word_character(*field.at);
        /* Between blanks, a remark of several words looks like more fields. */
        surplus |= count >= table->width && field.at < field.end &&
                   (table->separator != ' ' || (!words && queens));
    }
    text_clear(&table->board);
    for (size_t i = 0; queens && i < table->queens && queens[i].at; i++)
        text_printf(&table->board, "%s%.*s", i ? "," : "", (int)(queens[i].end - queens[i].at),
                    queens[i].at);
    free(queens);
    if (2 * numbers <= table->queens)
        return NULL;
    /* Where the rows are boards as they stand, a number too many is just a wrong board. */
    if (surplus && (words || table->queen_of))
        *refusal = "this row has a field that could be queens or a remark; name every column in a "
                   "header such as q1,q2,q3,q4,note";
    return sums ? "# a spreadsheet's row of sums" : table->queen_of ? table->board.data : line;
}
