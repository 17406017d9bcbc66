#include "methods/colours/recount.h"

#include "methods/constrained/tree.h"

#include <inttypes.h>

struct plain_search {
    int rows[COLOURS_MAX_N], row_count, parity;
    const uint32_t *closed;
    struct pacer *pacer;
};

/* Diagonals are numbered row + column and column - row + 31. */
static uint64_t placements(const struct plain_search *search, int depth, uint32_t columns,
                           uint64_t sums, uint64_t differences)
{
    if (depth == search->row_count)
        return 1;
    int row = search->rows[depth];
    uint32_t open = columns & 0x55555555U << (row + search->parity) % 2 & ~search->closed[row] &
                    ~(uint32_t)(sums >> row | differences >> (31 - row));
    uint64_t count = 0;
    for (; open && pace(search->pacer, 1); open &= open - 1) {
        uint64_t column = open & -open;
        count += placements(search, depth + 1, columns ^ (uint32_t)column, sums | column << row,
                            differences | column << (31 - row));
    }
    return count;
}

static bool compare(struct claim claim, uint64_t count, const char *what, const char *route,
                    struct error *error)
{
    return count == claim.count ||
           FAIL(error, STATUS_CHECK_FAILED,
                "the tables give %" PRIu64 " %s with the rows %#" PRIx32
                " and the columns %#" PRIx32 " on the %s squares, and %s gives %" PRIu64,
                claim.count, what, claim.colour.rows, claim.columns,
                claim.colour.parity ? "black" : "white", route, count);
}

bool recount_placements(const struct colours_board *board, struct claim claim, struct pacer *pacer,
                        struct error *error)
{
    struct plain_search search = {
        .parity = claim.colour.parity, .closed = board->closed, .pacer = pacer};
    /* Rows of one parity share their columns, so taking them together keeps the tree narrow. */
    for (int first = 0; first < 2; first++)
        for (int row = first; row < COLOURS_MAX_N; row += 2)
            if (claim.colour.rows >> row & 1)
                search.rows[search.row_count++] = row;
    uint64_t count = placements(&search, 0, claim.columns, 0, 0);
    return pacer->stopped || compare(claim, count, "placements", "a plain search", error);
}

static bool block_other_squares(struct problem *problem, const uint32_t *closed, struct claim claim)
{
    for (int i = 0; i < problem->n * problem->n; i++) {
        struct square square = {i / problem->n, i % problem->n};
        bool has_colour = (square.row + square.column + claim.colour.parity) % 2 == 0;
        bool fits = (claim.colour.rows >> square.row & 1) == has_colour &&
                    (claim.columns >> square.column & 1) == has_colour &&
                    !(closed[square.row] >> square.column & 1);
        if (!fits && !problem_block(problem, square))
            return false;
    }
    return true;
}

static bool poll_through(void *pacer)
{
    return pace(pacer, WORK_PER_POLL);
}

bool recount_boards(const struct colours_board *board, struct claim claim, struct pacer *pacer,
                    struct error *error)
{
    struct problem problem = {.n = board->n};
    struct control control = {.poll = poll_through, .context = pacer};
    struct tree tree = {0};
    struct task_result found = {0};
    bool made =
        block_other_squares(&problem, board->closed, claim) && tree_init(&tree, &problem, NULL);
    tree_start(&tree, &control);
    if (made)
        tree_search(&tree, tree_branches(&tree), false, UINT64_MAX, &found);
    pool_free(tree.pool);
    problem_free(&problem);
    return pacer->stopped ||
           (made ? compare(claim, found.subtotal, "boards", "the constrained method", error)
                 : OUT_OF_MEMORY(error));
}
