/* The tables of each kernel of the colours method, against the portable one's and a plain search.
 * These tests also run on emulated CPUs, so large boards get only a part of a table. */
#include "base/macros.h"
#include "base/random.h"
#include "colours_kit.h"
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
};

/* What to fill. The labels and sets are white's, as in a sum. */
struct table_request {
    int n;
    struct colour colour;
    bool flipped, copies;
    struct set_list labels, sets;
    size_t memory;
};

/* Label after label. Released with free(). */
static uint16_t *entries_by(enum instruction_set kernel, const struct table_request *request)
{
    struct colours_solver *solver = colours_solver_for(request->n, kernel, request->memory);
    struct colour_table *table = &solver->tables[WHITE];
    uint32_t flip = request->flipped ? UINT32_MAX : 0;
    int odds = request->n / 2, evens = request->n - odds;
    ck_assert(request->labels.count <= solver->most_labels);
    table_choose_sets(table, request->sets, flip & set_of_all(evens), evens, request->copies);
    table_choose_labels(table, request->labels, flip & set_of_all(odds));
    size_t row_bytes = request->sets.count * sizeof(uint16_t);
    for (size_t i = 0; i < request->labels.count; i++)
        memset(table_row(table, i), 0x5a, row_bytes); /* as an earlier table might have left it */
    table_fill(table, request->colour, &solver->filler);
    uint16_t *entries = alloc_zeroed(request->labels.count, row_bytes);
    for (size_t i = 0; i < request->labels.count; i++)
        memcpy(entries + i * request->sets.count, table_row(table, i), row_bytes);
    colours_solver_free(solver);
    return entries;
}

static void check_entry(const struct table_request *request, const uint16_t *entries, size_t place)
{
    uint32_t columns = set_of_halves(request->labels.at[place / request->sets.count],
                                     request->sets.at[place % request->sets.count]);
    columns ^= request->flipped ? set_of_all(request->n) : 0;
    uint64_t plain = plain_entry(request->colour, columns);
    ck_assert_msg(entries[place] == MIN(plain, ENTRY_TOO_LARGE),
                  "N=%d, rows %#" PRIx32 ", columns %#" PRIx32 ": %u, not %" PRIu64, request->n,
                  request->colour.rows, columns, entries[place], plain);
}

/* The plain search gets the largest entry and a few more, evenly spread. Returns the largest. */
static uint16_t check_table(struct table_request request, size_t plain_entries)
{
    size_t count = request.labels.count * request.sets.count, largest = 0;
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
                      request.colour.rows);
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

static uint16_t check_random_table(struct table_case table, uint64_t seed)
{
    struct set_catalogue *catalogue = set_catalogue_new(table.n);
    struct set_list odd = catalogue->odd[table.odd_rows];
    struct set_list even = catalogue->even[table.odd_rows + table.n % 2];
    uint16_t odd_rows = random_member(odd, &seed), sets[MOST_SETS_OF_A_SIZE];
    struct colour white = {set_of_halves(odd_rows, random_member(even, &seed)), 0};
    size_t set_count = 0;
    for (size_t i = 0; i < even.count; i++)
        if (!table.sets || random_below(&seed, even.count - i) < table.sets - set_count)
            sets[set_count++] = even.at[i];
    struct table_request request = {
        .n = table.n,
        .colour = table.colour == BLACK ? other_colour(table.n, white) : white,
        .flipped = table.colour == BLACK,
        .copies = !table.sets,
        .labels = random_labels(catalogue, odd, table.labels, !table.sets, &seed),
        .sets = {sets, set_count},
        .memory = table.memory ? table.memory : 256 << 20,
    };
    uint16_t largest = check_table(request, table.entries);
    free(catalogue);
    return largest;
}

START_TEST(whole_tables_of_every_crowding)
{
    unsigned largest = 0;
    for (int odd_rows = 0; odd_rows <= _i / 2; odd_rows++)
        for (int colour = WHITE; colour <= BLACK; colour++) {
            struct table_case table = {_i, odd_rows, colour, .labels = SIZE_MAX, .entries = 500};
            largest |= check_random_table(table, 100 * (uint64_t)_i + (uint64_t)odd_rows);
        }
    ck_assert(largest > 0);
}
END_TEST

static const struct table_case large_tables[] = {
    /* Many blocks of lanes, with copies. */
    {20, 5, WHITE, 252, .entries = 300},
    {21, 5, BLACK, 252, .entries = 300},
    {22, 5, WHITE, 200, .entries = 200},
    {23, 5, WHITE, 150, .entries = 200},
    {24, 6, BLACK, 100, .entries = 100},
    /* Several groups of labels; members for only a few labels; no room for any. */
    {22, 5, WHITE, 64, .memory = 1 << 19, .entries = 100},
    {24, 6, WHITE, 40, 100, .memory = 1 << 19, .entries = 100},
    {22, 6, BLACK, 48, .memory = TINY_MEMORY, .entries = 100},
    /* Crowded. */
    {22, 7, WHITE, 48, .entries = 100},
    {24, 7, WHITE, 10, 500, .entries = 100},
    {26, 5, BLACK, 4, 500, .entries = 30},
    /* So sparse that most members live, and a lane needs several passes. */
    {28, 6, WHITE, 40, 200, .entries = 30},
    {32, 10, BLACK, 35, 200, .entries = 30},
    /* The largest boards, with long walks. */
    {29, 6, WHITE, 35, 20, .entries = 8},
    {30, 8, BLACK, 35, 20, .entries = 8},
    {31, 7, BLACK, 3, 10, .entries = 4},
    {32, 8, WHITE, 3, 10, .entries = 4},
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
        .colour = {LARGE_ENTRY_ROWS, 0},
        .labels = {(uint16_t[]){0x0ff0, label, 0x3333}, 3},
        .sets = {(uint16_t[]){0x00ff, set, 0x5555}, 3},
        .memory = 256 << 20,
    };
    ck_assert_uint_eq(check_table(request, 9), ENTRY_TOO_LARGE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, whole_tables_of_every_crowding, 12, 19);
    tcase_add_loop_test(tests, parts_of_large_tables, 0, LENGTH_OF(large_tables));
    tcase_add_test(tests, a_large_entry_saturates_and_spares_its_neighbours);
}
