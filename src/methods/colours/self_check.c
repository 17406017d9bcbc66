#include "methods/colours/self_check.h"

#include "base/macros.h"

struct self_check self_check_begin(struct colours_solver *solver, const struct product_sum *sum)
{
    struct self_check check = {.solver = solver};
    check.random = (uint64_t)sum->row_sets->white.rows << 18 | (uint64_t)sum->labels.at[0] << 2 |
                   solver->route;
    check.random_row = random_below(&check.random, sum->row_set_count * sum->labels.count);
    return check;
}

static struct claim claim_of(struct colours_solver *solver, int colour, size_t label, size_t set)
{
    const struct colour_table *table = &solver->tables[colour];
    return (struct claim){table->colour, set_of_halves(table->labels[label], table->sets[set]),
                          solver_entry(solver, colour, label, set)};
}

/* The row's last place if the entry is not in it, which only a faulty kernel can say. */
static size_t place_of(const struct colour_table *table, size_t label, uint16_t entry)
{
    size_t place = 0;
    while (place + 1 < table->set_count && table_row(table, label)[place] != entry)
        place++;
    return place;
}

/* Keeps random rows that have boards. Of each it takes the entry with fewest, to save time. */
static void choose_boards(struct self_check *check, size_t label)
{
    struct colours_solver *solver = check->solver;
    uint64_t place = check->rows_with_boards++;
    if (place >= BOARD_CLAIMS)
        place = random_below(&check->random, check->rows_with_boards);
    if (place >= BOARD_CLAIMS)
        return;
    check->boards[place].count = UINT64_MAX;
    for (size_t set = 0; set < solver->tables[WHITE].set_count; set++) {
        struct claim claim = claim_of(solver, WHITE, label, set);
        claim.count *= solver_entry(solver, BLACK, label, set);
        if (claim.count && claim.count < check->boards[place].count)
            check->boards[place] = claim;
    }
}

void self_check_row(struct self_check *check, size_t label, const uint8_t *weights,
                    struct row_product product)
{
    struct colours_solver *solver = check->solver;
    /* Random rows are often empty, so the kernel's product is also checked where it is not. */
    bool is_random_row = check->rows_done++ == check->random_row;
    if (is_random_row || (product.sum && !check->product_checked))
        check->products_differ |= product.sum != solver_plain_product(solver, label, weights);
    check->product_checked |= product.sum > 0;

    for (int colour = WHITE; colour <= BLACK; colour++)
        if (product.largest[colour] > check->entries[colour].count)
            check->entries[colour] =
                claim_of(solver, colour, label,
                         place_of(&solver->tables[colour], label, product.largest[colour]));
    if (is_random_row) {
        int colour = (int)random_below(&check->random, 2);
        size_t set = random_below(&check->random, solver->tables[colour].set_count);
        check->entries[RANDOM_ENTRY] = claim_of(solver, colour, label, set);
    }
    if (solver->route == ROUTE_PLAIN && product.sum)
        choose_boards(check, label);
}

bool self_check_end(const struct self_check *check, struct error *error)
{
    const struct colours_board *board = &check->solver->board;
    struct pacer *pacer = &check->solver->pacer;
    if (check->products_differ && !pacer->stopped)
        return FAIL(error, STATUS_CHECK_FAILED,
                    "the kernel and a plain loop multiply two rows differently");
    /* Where every entry is 0, none is the largest. */
    for (int i = 0; i < ENTRY_CLAIMS; i++)
        if ((check->entries[i].count || i == RANDOM_ENTRY) &&
            !recount_placements(board, check->entries[i], pacer, error))
            return false;
    for (uint64_t i = 0; i < MIN(check->rows_with_boards, BOARD_CLAIMS); i++)
        if (!recount_boards(board, check->boards[i], pacer, error))
            return false;
    return true;
}
