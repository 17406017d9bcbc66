/* The lines of a file as its writer meant them: without the prefixes of launchers and lists,
 * without comments at their ends, and joined where a '[' or a quoted remark goes on in the next. */
#ifndef READERS_LINES_H
#define READERS_LINES_H

#include "formats/source.h"
#include "system/text.h"

/* Room for the header and the first board of the largest CSV file, twice over. */
#define LINE_LIMIT ((size_t)512 << 20)

/* Starts as {source}, and `joined` is to be freed. */
struct lines {
    struct source *source;
    struct text joined;
    struct line ahead; /* read, but not part of the line before it */
    bool dimacs;       /* lines that start with "c " are a SAT solver's comments */
};

/* As source_line. */
static inline bool lines_next(struct lines *lines, struct line *line, struct error *error)
{
    *line = lines->ahead;
    lines->ahead.text = NULL;
    return line->text || source_line(lines->source, line, error);
}

/* Makes a whole line of one that lines_next gave. */
bool lines_complete(struct lines *lines, struct line *line, struct error *error);

/* Whether two different letters stand side by side that are not the usual marks of a drawing. */
bool has_word(const char *at);

#endif
