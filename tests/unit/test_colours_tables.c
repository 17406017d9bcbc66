/* The tables of each kernel of the colours method, against the portable one's and a plain search.
 * These tests also run on emulated CPUs, so large boards get only a part of a table. */
#include "base/macros.h"
#include "base/random.h"
#include "colours_kit.h"
#include "plain.h"
#include "suite.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct table_case {
    int n, odd_rows; /* of the white queens */
    int colour;      /* WHITE or BLACK */
    size_t labels;   /* about so many at most */
    size_t sets;     /* drawn at random; 0 for all, of which the table may then copy some */
    size_t memory;   /* 0 for ample */
    size_t entries;  /* for the plain search */
    enum filling filling;
    unsigned closed; /* squares, drawn at random */
};

/* What to fill. The labels and sets are white's, as in a sum. */
struct table_request {
    int n;
    struct colours_board board;
    struct table_step step;
    bool flipped, copies;
    struct set_list labels, sets;
    size_t memory;
};

static size_t tables_of(const struct table_request *request)
{
    return request->step.filling == FILL_FORK ? 2 : 1;
}

static size_t entries_of(const struct table_request *request)
{
    return tables_of(request) * request->labels.count * request->sets.count;
}

/* Table after table, and label after label. Released with free(). */
static uint16_t *entries_by(enum instruction_set kernel, const struct table_request *request)
{
    struct colours_solver *solver = colours_solver_for(request->n, kernel, request->memory);
    solver->board = request->board;
    struct colour_table *table = &solver->tables[WHITE];
    ck_assert(request->labels.count <= solver->most_labels);
    table_choose_sets(table, request->sets, request->flipped, request->copies);
    table_choose_labels(table, request->labels, request->flipped);
    size_t row_bytes = request->sets.count * sizeof(uint16_t);
    for (size_t i = 0; i < request->labels.count; i++)
        memset(table_row(table, i), 0x5a, row_bytes); /* as an earlier table might have left it */
    uint16_t *entries = alloc_zeroed(entries_of(request), sizeof *entries), *row = entries;
    struct table_step steps[] = {request->step, {FILL_FROM_FORK, .colour = request->step.next}};
    for (size_t step = 0; step < tables_of(request); step++) {
        table_take_step(table, steps[step], &solver->filler);
        for (size_t i = 0; i < request->labels.count; i++, row += request->sets.count)
            memcpy(row, table_row(table, i), row_bytes);
    }
    colours_solver_free(solver);
    return entries;
}

static void check_entry(const struct table_request *request, const uint16_t *entries, size_t place)
{
    size_t row = place / request->sets.count;
    struct colour colour = row < request->labels.count ? request->step.colour : request->step.next;
    uint32_t columns = set_of_halves(request->labels.at[row % request->labels.count],
                                     request->sets.at[place % request->sets.count]);
    columns ^= request->flipped ? set_of_all(request->n) : 0;
    uint64_t plain = plain_entry_on(&request->board, colour, columns);
    ck_assert_msg(entries[place] == MIN(plain, ENTRY_TOO_LARGE),
                  "N=%d, rows %#" PRIx32 ", columns %#" PRIx32 ": %u, not %" PRIu64, request->n,
                  colour.rows, columns, entries[place], plain);
}

/* The plain search gets the largest entry and a few more, evenly spread. Returns the largest. */
static uint16_t check_table(struct table_request request, size_t plain_entries)
{
    size_t count = entries_of(&request), largest = 0;
    uint16_t *portable = entries_by(SIMD_PORTABLE, &request);
    for (size_t i = 0; i < count; i++)
        largest = portable[i] > portable[largest] ? i : largest;
    check_entry(&request, portable, largest);
    for (size_t i = 0; i < count; i += count / plain_entries | 1)
        check_entry(&request, portable, i);

    /* The portable kernel has its second turn without copies. */
    bool copies = request.copies;
    FOR_EACH_KERNEL_OF (&colours_method, kernel) {
        if (kernel == SIMD_PORTABLE && !copies)
            continue;
        request.copies = copies && kernel != SIMD_PORTABLE;
        uint16_t *entries = entries_by(kernel, &request);
        ck_assert_msg(memcmp(entries, portable, count * sizeof *entries) == 0,
                      "kernel %d differs at N=%d with the rows %#" PRIx32, (int)kernel, request.n,
                      request.step.colour.rows);
        free(entries);
    }
    uint16_t result = portable[largest];
    free(portable);
    return result;
}

static uint16_t random_member(struct set_list list, uint64_t *seed)
{
    return list.at[random_below(seed, list.count)];
}

/* Neighbours in the list, from a change of key to another. */
static struct set_list random_labels(const struct set_catalogue *catalogue, struct set_list all,
                                     size_t most, bool whole_keys, uint64_t *seed)
{
    if (all.count <= most)
        return all;
    uint32_t key = catalogue->key[all.at[random_below(seed, all.count - most)]];
    struct set_list labels = sets_from_key(catalogue, all, key);
    size_t count = most;
    while (whole_keys && catalogue->key[labels.at[count]] == catalogue->key[labels.at[count - 1]])
        count--;
    return (struct set_list){labels.at, count};
}

/* The next table of the colour along the chain of an even board. */
static struct colour next_in_chain(int n, struct colour colour)
{
    struct colour next = colour;
    for (int turn = 0; turn < n && colours_are_alike(&(struct colours_board){.n = n}, colour, next);
         turn++)
        next = (struct colour){set_rotated(next.rows, n), !next.parity};
    return next;
}

static struct table_step random_step(const struct set_catalogue *catalogue, struct table_case table,
                                     uint64_t *seed)
{
    for (;;) {
        uint16_t odd_rows = random_member(catalogue->odd[table.odd_rows], seed);
        uint16_t even_rows = random_member(catalogue->even[table.odd_rows + table.n % 2], seed);
        struct colour white = {set_of_halves(odd_rows, even_rows), 0};
        struct colour colour = colour_of(table.n, white, table.colour);
        struct table_step step = {table.filling, colour, next_in_chain(table.n, colour)};
        if (step.filling == FILL_LANES && !can_use_lanes(colour))
            step.filling = FILL_BACKTRACK;
        if (step.filling != FILL_FORK || can_fork(colour, step.next))
            return step;
    }
}

static uint16_t check_random_table(struct table_case table, uint64_t seed)
{
    struct set_catalogue *catalogue = calloc(1, sizeof *catalogue);
    set_catalogue_init(catalogue, table.n);
    struct set_list odd = catalogue->odd[table.odd_rows];
    struct set_list even = catalogue->even[table.odd_rows + table.n % 2];
    struct table_step step = random_step(catalogue, table, &seed);
    uint16_t sets[MOST_SETS_OF_A_SIZE];
    size_t set_count = 0;
    for (size_t i = 0; i < even.count; i++)
        if (!table.sets || random_below(&seed, even.count - i) < table.sets - set_count)
            sets[set_count++] = even.at[i];
    struct table_request request = {
        .n = table.n,
        .board = {.n = table.n, .constrained = table.closed > 0},
        .step = step,
        .flipped = table.colour == BLACK,
        .copies = !table.sets && !table.closed,
        .labels = random_labels(catalogue, odd, table.labels, !table.sets, &seed),
        .sets = {sets, set_count},
        .memory = table.memory ? table.memory : 256 << 20,
    };
    for (unsigned i = 0; i < table.closed; i++)
        request.board.closed[random_below(&seed, (uint64_t)table.n)] |=
            1U << random_below(&seed, (uint64_t)table.n);
    uint16_t largest = check_table(request, table.entries);
    free(catalogue);
    return largest;
}

START_TEST(whole_tables_of_every_crowding)
{
    unsigned largest = 0;
    for (int odd_rows = 0; odd_rows <= _i / 2; odd_rows++)
        for (int colour = WHITE; colour <= BLACK; colour++) {
            struct table_case table = {_i, odd_rows, colour, .labels = SIZE_MAX, .entries = 250};
            for (table.filling = FILL_BACKTRACK; table.filling <= FILL_LANES; table.filling++)
                largest |= check_random_table(table, 100 * (uint64_t)_i + (uint64_t)odd_rows);
        }
    ck_assert(largest > 0);
}
END_TEST

static const struct table_case large_tables[] = {
    /* Many blocks of lanes, with copies. */
    {20, 5, WHITE, 252, .entries = 300, FILL_LANES},
    {21, 5, BLACK, 252, .entries = 300, FILL_LANES},
    {22, 5, WHITE, 200, .entries = 200, FILL_LANES},
    {23, 5, WHITE, 150, .entries = 200, FILL_LANES},
    {24, 6, BLACK, 100, .entries = 100, FILL_LANES},
    /* Several groups of labels; members for only a few labels; no room for any. */
    {22, 5, WHITE, 64, .memory = 1 << 19, .entries = 100, FILL_LANES},
    {24, 6, WHITE, 40, 100, .memory = 1 << 19, .entries = 100, FILL_LANES},
    {22, 6, BLACK, 48, .memory = TINY_MEMORY, .entries = 100, FILL_LANES},
    /* Crowded. */
    {22, 7, WHITE, 48, .entries = 100, FILL_BACKTRACK},
    {24, 7, WHITE, 10, 500, .entries = 100, FILL_BACKTRACK},
    {26, 5, BLACK, 4, 500, .entries = 30, FILL_BACKTRACK},
    /* Forks, from the fewest rows that can have one to the widest diagonals. */
    {18, 5, WHITE, 126, .entries = 300, FILL_FORK},
    {20, 4, BLACK, 210, .entries = 300, FILL_FORK},
    {24, 7, WHITE, 30, .entries = 100, FILL_FORK},
    {30, 10, BLACK, 40, .entries = 100, FILL_FORK},
    {32, 6, WHITE, 5, 200, .entries = 30, FILL_FORK},
    /* So sparse that most members live, and a lane needs several passes. */
    {28, 6, WHITE, 40, 200, .entries = 30, FILL_LANES},
    {32, 10, BLACK, 35, 200, .entries = 30, FILL_LANES},
    /* The largest boards that have a wide search. */
    {29, 4, WHITE, 40, .entries = 100, FILL_LANES},
    {30, 5, WHITE, 40, .entries = 100, FILL_LANES},
    /* The largest boards, with long walks. */
    {29, 6, WHITE, 35, 20, .entries = 8, FILL_LANES},
    {30, 8, BLACK, 35, 20, .entries = 8, FILL_LANES},
    {31, 7, BLACK, 3, 10, .entries = 4, FILL_LANES},
    {32, 8, WHITE, 3, 10, .entries = 4, FILL_LANES},
    /* From the edge. */
    {27, 6, WHITE, 26, .entries = 20, FILL_LANES},
    {31, 5, WHITE, 32, .entries = 40, FILL_BACKTRACK},
    {32, 10, BLACK, 32, .entries = 20, FILL_LANES},
    {32, 10, BLACK, 32, .entries = 20, FILL_FORK},
    /* With closed squares. */
    {20, 5, WHITE, 100, .entries = 300, FILL_LANES, 60},
    {21, 5, BLACK, 40, .entries = 300, FILL_BACKTRACK, 60},
    {24, 7, WHITE, 10, 500, .entries = 100, FILL_BACKTRACK, 100},
    {32, 6, WHITE, 20, 200, .entries = 30, FILL_LANES, 200},
};

START_TEST(parts_of_large_tables)
{
    ck_assert(check_random_table(large_tables[_i], (uint64_t)_i) > 0);
}
END_TEST

START_TEST(a_large_entry_saturates_and_spares_its_neighbours)
{
    uint16_t label = (uint16_t)set_odd_half(LARGE_ENTRY_COLUMNS);
    uint16_t set = (uint16_t)set_even_half(LARGE_ENTRY_COLUMNS);
    struct table_request request = {
        .n = COLOURS_MAX_N,
        .board = {.n = COLOURS_MAX_N},
        .step = {FILL_LANES, .colour = {LARGE_ENTRY_ROWS, 0}},
        .labels = {(uint16_t[]){0x0ff0, label, 0x3333}, 3},
        .sets = {(uint16_t[]){0x00ff, set, 0x5555}, 3},
        .memory = 256 << 20,
    };
    ck_assert_uint_eq(check_table(request, 9), ENTRY_TOO_LARGE);
}
END_TEST

/* On both sides of where the narrow products end. */
START_TEST(products_are_exact)
{
    static const uint16_t entries[] = {1, 4634, 4635, 16383, 16384, 32767, 32768, 65534};
    uint16_t white[100], black[100];
    uint8_t weights[100];
    for (size_t pair = 0; pair < LENGTH_OF(entries) * LENGTH_OF(entries); pair++) {
        for (size_t i = 0; i < LENGTH_OF(white); i++) {
            white[i] = entries[pair / LENGTH_OF(entries)];
            black[i] = entries[pair % LENGTH_OF(entries)];
            weights[i] = MOST_WEIGHT;
        }
        FOR_EACH_KERNEL_OF (&colours_method, set) {
            const struct colours_kernel *kernel = colours_method.kernels[set];
            ck_assert_uint_eq(kernel->multiply(white, black, weights, LENGTH_OF(white)).sum,
                              (uint64_t)MOST_WEIGHT * LENGTH_OF(white) * white[0] * black[0]);
        }
    }
}
END_TEST

/* The label has more members than an edge search lists at a time. */
START_TEST(an_edge_search_finds_the_entries_with_column_0)
{
    struct colours_solver *solver =
        colours_solver_for(COLOURS_MAX_N, fastest_kernel(&colours_method), DEFAULT_MEMORY);
    struct row_order order =
        colour_row_order(&solver->board, (struct colour){set_of_halves(0xd5ab, 0x8107), 0});
    struct set_list label = {&(uint16_t){0xd5ab}, 1}, sets = solver->catalogue.even[order.walked];
    static uint64_t members[1 << 19];
    ck_assert(backtrack_members(solver->filler.search, &order, *label.at, members, 1 << 18) >
              1 << 15);
    static uint16_t rows[2][MOST_SETS_OF_A_SIZE];
    for (int from_edge = 0; from_edge < 2; from_edge++)
        backtrack_rows(solver->filler.search, &order, even_columns_of(HALF_MAX_LINES, false),
                       from_edge, label, sets, &(uint16_t *){rows[from_edge]}, 0);
    size_t wrong = 0, found = 0;
    for (size_t i = 0; i < sets.count; i++) {
        wrong += rows[1][i] != (sets.at[i] % 2 ? rows[0][i] : 0);
        found += rows[1][i];
    }
    ck_assert(found > 0 && !wrong);
    colours_solver_free(solver);
}
END_TEST

/* Each board has the free columns 1 and 2, and the one square in column 2. */
START_TEST(a_tally_saturates_too)
{
    static struct board_stack stack;
    FOR_EACH_KERNEL_OF (&colours_method, set) {
        const struct colours_kernel *kernel = colours_method.kernels[set];
        uint16_t counts[] = {0, ENTRY_TOO_LARGE - STEP_BOARDS - 1, 0};
        for (unsigned round = 0; round < 3; round++) {
            for (stack.count = 0; stack.count < STEP_BOARDS; stack.count++)
                stack.choices[stack.count] = 6 << 16 | 4;
            ck_assert_uint_eq(kernel->tally(&stack, counts), STEP_BOARDS);
            ck_assert_uint_eq(counts[COUNT_INDEX(2)], ENTRY_TOO_LARGE - !round);
        }
        ck_assert(!counts[0] && !counts[2]);
    }
}
END_TEST

/* Some boards have one constraint and some have many. Queens may clash, or be on blocked squares.
 */
static struct problem random_problem(int n, uint64_t *seed)
{
    struct problem problem = {.n = n};
    uint64_t lines = (uint64_t)n, queens = random_below(seed, 3) + (n > 12);
    uint64_t blocked =
        !queens + random_below(seed, 1 + (lines * lines >> (1 + random_below(seed, 8))));
    for (uint64_t i = 0; i < queens + blocked; i++) {
        struct square square = {(int)random_below(seed, lines), (int)random_below(seed, lines)};
        ck_assert(i < queens ? problem_add_queen(&problem, square)
                             : problem_block(&problem, square));
    }
    return problem;
}

START_TEST(constrained_counts_are_those_of_the_plain_solver)
{
    uint64_t seed = (uint64_t)_i, all = 0;
    for (int round = 0; round < (_i < 11 ? 8 : 4) * ROUTES; round++) {
        struct problem problem = random_problem(_i, &seed);
        uint64_t expected = plain_solve(&problem, NULL, NULL);
        struct method_run run;
        run_start_on(&run, &colours_method, &problem);
        FOR_EACH_KERNEL_OF (&colours_method, kernel) {
            run_change_solver(&run, kernel, SMALLEST_MEMORY, (enum route)(round % ROUTES));
            uint64_t total = 0;
            for (uint64_t number = 0; number < run.plan.tasks; number++)
                total += run_solve(&run, run_task(&run, number));
            ck_assert_msg(total == expected * colours_method.scale, "N=%d, round %d, kernel %d", _i,
                          round, (int)kernel);
        }
        all += expected;
        run_finish(&run);
        problem_free(&problem);
    }
    ck_assert(all > 0 || _i == 2 || _i == 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, whole_tables_of_every_crowding, 12, 18);
    tcase_add_loop_test(tests, parts_of_large_tables, 0, LENGTH_OF(large_tables));
    tcase_add_test(tests, a_large_entry_saturates_and_spares_its_neighbours);
    tcase_add_test(tests, products_are_exact);
    tcase_add_test(tests, an_edge_search_finds_the_entries_with_column_0);
    tcase_add_test(tests, a_tally_saturates_too);
    tcase_add_loop_test(tests, constrained_counts_are_those_of_the_plain_solver, 1, 14);
}
