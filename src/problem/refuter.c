#include "problem/refuter.h"

#include <stdio.h>
#include <string.h>

enum family { COLUMN_LINES, SUM_LINES, DIFFERENCE_LINES, FAMILIES };
enum { NONE = -1, WORK_PER_SCAN = 8, WORK_PER_WORD = 2, MOST_WORK = 1 << 28 };

/* A set of lines has a bit for each line of one family. A row meets line `offset + column`. */
struct refuter {
    const struct problem *problem;
    size_t row_words, set_words;
    bool *has_queen;           /* by row of the board */
    uint64_t *taken[FAMILIES]; /* by queens */
    uint64_t work;

    /* The empty rows, numbered from 0. */
    int rows;
    int *board_row;
    uint64_t *open; /* `row_words` for each */
    bool dropped;   /* some square, since this was last cleared */

    /* The matching to one family. */
    enum family family;
    int *line_of_row, *row_of_line;
    uint64_t *matched, *visited;
    uint64_t *scarce; /* shared by more rows than they are, if some rows are unmatched */
    int unmatched;
    int *stack, height;
    int *parent, *lowest; /* by place on the stack, for the search of components */
};

struct refuter *refuter_new(struct pool *pool, const struct problem *problem)
{
    size_t n = (size_t)problem->n, row_words = (n + 63) / 64, set_words = 2 * row_words + 1;
    struct refuter *refuter = pool_zeroed(pool, 1, sizeof *refuter);
    uint64_t *sets = pool_zeroed(pool, (FAMILIES + 3) * set_words, sizeof *sets);
    int *numbers = pool_zeroed(pool, 7 * n, sizeof *numbers);
    if (pool->failed)
        return NULL;
    *refuter = (struct refuter){
        .problem = problem,
        .row_words = row_words,
        .set_words = set_words,
        .has_queen = pool_zeroed(pool, n, sizeof(bool)),
        .open = pool_aligned(pool, n * row_words * sizeof(uint64_t)),
        .taken = {sets, sets + set_words, sets + 2 * set_words},
        .matched = sets + 3 * set_words,
        .visited = sets + 4 * set_words,
        .scarce = sets + 5 * set_words,
        .board_row = numbers,
        .line_of_row = numbers + n,
        .stack = numbers + 2 * n,
        .parent = numbers + 3 * n,
        .lowest = numbers + 4 * n,
        .row_of_line = numbers + 5 * n,
    };
    return pool->failed ? NULL : refuter;
}

static void add_line(uint64_t *set, int line)
{
    set[line / 64] |= UINT64_C(1) << line % 64;
}

static void flip_line(uint64_t *set, int line)
{
    set[line / 64] ^= UINT64_C(1) << line % 64;
}

static void clear_set(const struct refuter *refuter, uint64_t *set)
{
    memset(set, 0, refuter->set_words * sizeof *set);
}

static int offset_of(const struct refuter *refuter, enum family family, int board_row)
{
    return family == COLUMN_LINES ? 0
           : family == SUM_LINES  ? board_row
                                  : refuter->problem->n - 1 - board_row;
}

/* The set's lines as they cross one word of a row. */
static uint64_t crossing(const uint64_t *set, int offset, size_t word)
{
    const uint64_t *at = set + word + (unsigned)offset / 64;
    unsigned shift = (unsigned)offset % 64;
    return at[0] >> shift | at[1] << 1 << (63 - shift);
}

static uint64_t *squares_of(const struct refuter *refuter, int row)
{
    return refuter->open + (size_t)row * refuter->row_words;
}

static void drop_squares_on(struct refuter *refuter, int row, enum family family,
                            const uint64_t *set)
{
    uint64_t *open = squares_of(refuter, row);
    int offset = offset_of(refuter, family, refuter->board_row[row]);
    for (size_t word = 0; word < refuter->row_words; word++) {
        uint64_t lost = open[word] & crossing(set, offset, word);
        open[word] ^= lost;
        refuter->dropped |= lost != 0;
    }
    refuter->work += WORK_PER_SCAN + WORK_PER_WORD * refuter->row_words;
}

/* A line that has an open square of the row and is not in the set, or NONE. */
static int line_outside(struct refuter *refuter, int row, const uint64_t *set)
{
    const uint64_t *open = squares_of(refuter, row);
    int offset = offset_of(refuter, refuter->family, refuter->board_row[row]);
    refuter->work += WORK_PER_SCAN;
    for (size_t word = 0; word < refuter->row_words; word++, refuter->work += WORK_PER_WORD) {
        uint64_t found = open[word] & ~crossing(set, offset, word);
        if (found)
            return offset + 64 * (int)word + __builtin_ctzll(found);
    }
    return NONE;
}

static bool meets(const struct refuter *refuter, int row, int line)
{
    int column = line - offset_of(refuter, refuter->family, refuter->board_row[row]);
    return column >= 0 && column < refuter->problem->n &&
           squares_of(refuter, row)[column / 64] >> column % 64 & 1;
}

void refuter_add_queen(struct refuter *refuter, struct square queen)
{
    refuter->has_queen[queen.row] = true;
    for (enum family family = 0; family < FAMILIES; family++)
        add_line(refuter->taken[family], offset_of(refuter, family, queen.row) + queen.column);
}

/* Also forgets the queens. */
static void find_open_squares(struct refuter *refuter)
{
    const struct problem *problem = refuter->problem;
    size_t words = refuter->row_words;
    refuter->work = (uint64_t)problem->n;
    refuter->rows = 0;
    for (int y = 0; y < problem->n; refuter->has_queen[y++] = false) {
        if (refuter->has_queen[y])
            continue;
        int row = refuter->rows++;
        refuter->board_row[row] = y;
        uint64_t *open = squares_of(refuter, row);
        for (size_t word = 0; word < words; word++)
            open[word] =
                problem->blocked ? ~problem->blocked[(size_t)y * words + word] : UINT64_MAX;
        open[words - 1] &= UINT64_MAX >> (64 * words - (size_t)problem->n);
        for (enum family family = 0; family < FAMILIES; family++)
            drop_squares_on(refuter, row, family, refuter->taken[family]);
    }
    for (enum family family = 0; family < FAMILIES; family++)
        clear_set(refuter, refuter->taken[family]);
}

/* Finds the row a line, moving other rows to other lines if need be (Kuhn's algorithm). */
static bool augment(struct refuter *refuter, int row)
{
    int height = 0, line = line_outside(refuter, row, refuter->matched);
    while (line == NONE) {
        int held = line_outside(refuter, row, refuter->visited);
        if (held != NONE) {
            add_line(refuter->visited, held);
            refuter->stack[height++] = row;
            row = refuter->row_of_line[held];
            line = line_outside(refuter, row, refuter->matched);
        } else if (height) {
            row = refuter->stack[--height];
        } else {
            return false;
        }
    }
    add_line(refuter->matched, line);
    /* Each row on the stack takes the line that the one above it has left. */
    for (refuter->stack[height] = row; height >= 0; height--) {
        row = refuter->stack[height];
        int left = refuter->line_of_row[row];
        refuter->row_of_line[line] = row;
        refuter->line_of_row[row] = line;
        line = left;
    }
    return true;
}

static void match_rows(struct refuter *refuter, enum family family)
{
    size_t bytes = refuter->set_words * sizeof(uint64_t);
    refuter->family = family;
    refuter->unmatched = 0;
    clear_set(refuter, refuter->matched);
    clear_set(refuter, refuter->scarce);
    for (int row = 0; row < refuter->rows && refuter->work < MOST_WORK; row++) {
        memcpy(refuter->visited, refuter->scarce, bytes);
        if (!augment(refuter, row)) {
            refuter->unmatched++;
            memcpy(refuter->scarce, refuter->visited, bytes);
        }
    }
}

/* The rows on the stack from `bottom` up can trade lines among themselves. If one of them can also
 * move to a line that is not needed, none of theirs is needed. Either way, they lose their squares
 * on the lines that other rows need. From here on, `matched` is the needed lines. */
static void close_component(struct refuter *refuter, int bottom)
{
    const int *rows = refuter->stack + bottom;
    int count = refuter->height - bottom;
    bool can_move = false;
    for (int i = 0; i < count && !can_move; i++)
        can_move = line_outside(refuter, rows[i], refuter->matched) != NONE;
    for (int i = 0; i < count; i++)
        flip_line(refuter->matched, refuter->line_of_row[rows[i]]);
    for (int i = 0; i < count; i++)
        drop_squares_on(refuter, rows[i], refuter->family, refuter->matched);
    for (int i = 0; i < count && !can_move; i++)
        flip_line(refuter->matched, refuter->line_of_row[rows[i]]);
    refuter->height = bottom;
}

static int push(struct refuter *refuter, int row, int parent)
{
    int place = refuter->height++;
    refuter->stack[place] = row;
    refuter->parent[place] = parent;
    refuter->lowest[place] = place;
    add_line(refuter->visited, refuter->line_of_row[row]);
    return place;
}

/* Tarjan's search for strong components, where a row leads to those whose lines it meets. `lowest`
 * is the lowest place on the stack that a row can reach. */
static void visit(struct refuter *refuter, int first_row)
{
    for (int place = push(refuter, first_row, NONE); place != NONE;) {
        int row = refuter->stack[place], line = line_outside(refuter, row, refuter->visited);
        if (line != NONE) {
            place = push(refuter, refuter->row_of_line[line], place);
            continue;
        }
        int lowest = refuter->lowest[place];
        for (int below = 0; below < lowest; below++, refuter->work += WORK_PER_WORD)
            if (meets(refuter, row, refuter->line_of_row[refuter->stack[below]]))
                lowest = below;
        if (lowest == place)
            close_component(refuter, place);
        place = refuter->parent[place];
        if (place != NONE)
            refuter->lowest[place] = MIN(refuter->lowest[place], lowest);
    }
}

/* Those that no matching of all rows uses (Regin's filter). */
static void drop_unusable_squares(struct refuter *refuter)
{
    for (size_t word = 0; word < refuter->set_words; word++)
        refuter->visited[word] = ~refuter->matched[word];
    for (int row = 0; row < refuter->rows; row++) {
        int line = refuter->line_of_row[row];
        if (!(refuter->visited[line / 64] >> line % 64 & 1))
            visit(refuter, row);
    }
}

static bool refute_by_dropping(struct refuter *refuter)
{
    enum family family = 0;
    for (int settled = 0; settled < FAMILIES; family = (family + 1) % FAMILIES) {
        match_rows(refuter, family);
        if (refuter->unmatched || refuter->work >= MOST_WORK)
            break;
        refuter->dropped = false;
        drop_unusable_squares(refuter);
        settled = refuter->dropped ? 1 : settled + 1;
    }
    return refuter->unmatched;
}

bool refuter_run(struct refuter *refuter, uint64_t *work)
{
    find_open_squares(refuter);
    bool refuted = refute_by_dropping(refuter);
    *work = refuter->work;
    return refuted;
}

static void write_reason(const struct refuter *refuter, const char *tail,
                         struct refutation *refutation)
{
    int lines = 0;
    for (size_t word = 0; word < refuter->set_words; word++)
        lines += __builtin_popcountll(refuter->scarce[word]);
    int rows = lines + refuter->unmatched;
    if (lines)
        snprintf(refutation->reason, sizeof refutation->reason, "%d rows share %d %s%s%s", rows,
                 lines, refuter->family == COLUMN_LINES ? "column" : "diagonal",
                 lines == 1 ? "" : "s", tail);
    else
        snprintf(refutation->reason, sizeof refutation->reason, "%d %s no open square%s", rows,
                 rows == 1 ? "row has" : "rows have", tail);
}

static bool refute(const struct problem *problem, enum family families,
                   struct refutation *refutation)
{
    struct pool pool = {0};
    *refutation->reason = '\0';
    if (problem->n > PROBLEM_MAX_CONSTRAINED_N)
        return true;
    struct refuter *refuter = refuter_new(&pool, problem);
    if (refuter) {
        for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
            refuter_add_queen(refuter, queen);
        find_open_squares(refuter);
        /* A reason that needs no dropped squares is the easier to see. */
        for (enum family family = 0; family < families && !refuter->unmatched; family++)
            match_rows(refuter, family);
        if (refuter->unmatched)
            write_reason(refuter, "", refutation);
        else if (families == FAMILIES && refute_by_dropping(refuter))
            write_reason(refuter, " once the squares that no solution can use are dropped",
                         refutation);
    }
    pool_free(pool);
    return refuter;
}

bool problem_refute(const struct problem *problem, struct refutation *refutation)
{
    return refute(problem, FAMILIES, refutation);
}

bool problem_refute_by_columns(const struct problem *problem, struct refutation *refutation)
{
    return refute(problem, COLUMN_LINES + 1, refutation);
}
