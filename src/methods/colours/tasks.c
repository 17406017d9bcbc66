#include "methods/colours/tasks.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

enum { MASK_WORDS = (MOST_SETS_OF_A_SIZE + 63) / 64, PARTS_OF_LARGEST = 4 };

/* N=31 has the most: the halves of 15 lines, up to rotation and reversal. */
enum { MOST_KEYS = 1224 };

/* The tasks that have one key. */
struct key_tasks {
    uint32_t first_chain;
    uint16_t key;
    float cost;
    uint64_t is_task[MASK_WORDS]; /* a bit for each even half of the right size, in rising order */
};

struct colours_numbering {
    struct set_catalogue catalogue;
    struct key_tasks keys[MOST_KEYS];
    size_t key_count;
    uint32_t chains;
};

static unsigned parts_of_chain(int n)
{
    return n == COLOURS_MAX_N ? PARTS_OF_LARGEST : 1;
}

/* ---- An even board: the chain is all rotations of the rows. */

/* How many different sets the rotations, reversals and complements of `rows` are; 0 if one of them
 * has the same odd half and a smaller even one. */
static unsigned images_if_first(int n, uint32_t rows)
{
    const uint32_t odd_rows = 0xaaaaaaaa, all = set_of_all(n);
    uint32_t reversed = set_reversed(rows, n),
             images[] = {rows, reversed, rows ^ all, reversed ^ all};
    unsigned equal = 0;
    bool has_smaller = false;
    for (int turn = 0; turn < MAX(n, 1) && !has_smaller; turn++)
        for (size_t i = 0; i < LENGTH_OF(images); i++) {
            equal += images[i] == rows;
            has_smaller |= !((images[i] ^ rows) & odd_rows) & (images[i] < rows);
            images[i] = set_rotated(images[i], n);
        }
    return has_smaller ? 0 : 4 * (unsigned)MAX(n, 1) / MAX(equal, 1);
}

/* A step moves every row down by one, and its squares with it, so the colours change names. */
static size_t chain_of_even_board(int n, uint32_t first, struct row_set *row_sets)
{
    size_t count = 0;
    for (uint32_t rows = first; !count || rows != first; rows = set_rotated(rows, n), count++)
        row_sets[count].white = (struct colour){rows, (int)(count % 2)};
    unsigned weight = images_if_first(n, first) / (unsigned)count;
    for (size_t i = 0; i < count; i++)
        row_sets[i].weight = weight;
    return count;
}

static size_t place_of_rows(const struct row_set *row_sets, size_t count, uint32_t rows)
{
    size_t place = 0;
    while (place < count && row_sets[place].white.rows != rows)
        place++;
    return place;
}

/* All rotations and reversals. A step turns the rows upside down about the first or the last row,
 * in turn. That keeps each square's colour, and leaves one colour as it was but for the turn. */
static size_t images_on_even_board(int n, uint32_t first, struct row_set *row_sets)
{
    size_t count = 0;
    for (int round = 0; round < 2; round++) {
        uint32_t rows = round ? set_rotated(first, n) : first;
        for (int step = 0; step < MAX(n, 1); step++) {
            if (place_of_rows(row_sets, count, rows) == count)
                row_sets[count++] = (struct row_set){{rows, 0}, 1};
            rows = step % 2 ? set_reversed(set_rotated(rows, n), n)
                            : set_rotated(set_reversed(rows, n), n);
        }
    }
    return count;
}

bool colours_complement(int n, struct colours_task *task)
{
    if (n % 2)
        return false;
    struct row_set images[2 * COLOURS_MAX_N];
    uint32_t first = set_of_halves(task->key, task->even_rows);
    size_t count = images_on_even_board(n, first, images);
    task->key ^= (uint16_t)set_of_all(n / 2);
    task->even_rows ^= (uint16_t)set_of_all(n / 2);
    return place_of_rows(images, count, first ^ set_of_all(n)) == count;
}

/* ---- An odd board: a step moves the last two rows to the top, if they have one colour. */

static bool rows_match(uint32_t rows, int first)
{
    return (rows >> first & 1) == (rows >> (first + 1) & 1);
}

static size_t chain_of_odd_board(int n, uint32_t first, bool key_is_symmetric,
                                 struct row_set *row_sets)
{
    bool is_endless = first == set_of_all(n);
    if (!is_endless && rows_match(first, 0))
        return 0;
    size_t count = 1;
    uint32_t last = first;
    row_sets[0].white = (struct colour){first, 0};
    for (; !is_endless && rows_match(last, n - 2); count++) {
        last = set_rotated(set_rotated(last, n), n);
        row_sets[count].white = (struct colour){last, 0};
    }
    /* The chain upside down belongs to no task, unless reversing the key only rotates it. */
    uint32_t upside_down = set_reversed(last, n);
    unsigned weight =
        key_is_symmetric ? (unsigned)(first <= upside_down) + (first < upside_down) : 2;
    for (size_t i = 0; i < count; i++)
        row_sets[i].weight = weight;
    return weight ? count : 0;
}

/* Follows each set that also stands for its reversal with that one. */
static size_t add_reversals(int n, struct row_set *row_sets, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += row_sets[i].weight;
    for (size_t end = total; count--;) {
        struct row_set set = row_sets[count];
        if (set.weight == 2)
            row_sets[--end] = (struct row_set){{set_reversed(set.white.rows, n), 0}, 1};
        row_sets[--end] = (struct row_set){set.white, 1};
    }
    return total;
}

size_t colours_row_sets(int n, bool constrained, struct colours_task task, struct row_set *row_sets)
{
    uint32_t first = set_of_halves(task.key, task.even_rows);
    if (n % 2 == 0)
        return constrained ? images_on_even_board(n, first, row_sets)
                           : chain_of_even_board(n, first, row_sets);
    int odds = n / 2;
    uint32_t reversed = set_reversed(task.key, odds);
    for (int turn = 1; turn < odds && reversed != task.key; turn++)
        reversed = set_rotated(reversed, odds);
    bool key_is_symmetric = reversed == task.key;
    size_t count = 0;
    uint32_t odd_rows = task.key;
    do {
        count += chain_of_odd_board(n, set_of_halves(odd_rows, task.even_rows), key_is_symmetric,
                                    row_sets + count);
        odd_rows = set_rotated(odd_rows, odds);
    } while (odd_rows != task.key);
    assert(2 * count <= MOST_ROW_SETS);
    return constrained ? add_reversals(n, row_sets, count) : count;
}

struct set_list colours_labels(const struct set_catalogue *catalogue, struct colours_task task,
                               uint32_t key, uint16_t *labels)
{
    struct set_list all = sets_from_key(catalogue, catalogue->odd[set_size(task.key)], key);
    size_t count = 0;
    for (size_t i = 0, keys_before = 0; i < all.count; i++) {
        keys_before += i && catalogue->key[all.at[i]] != catalogue->key[all.at[i - 1]];
        if (keys_before % parts_of_chain(catalogue->n) == task.part)
            labels[count++] = all.at[i];
    }
    return (struct set_list){labels, count};
}

/* ---- The numbers */

static struct set_list even_rows_for(const struct set_catalogue *catalogue, uint32_t key)
{
    return catalogue->even[set_size(key) + catalogue->n % 2];
}

static bool is_task(const struct set_catalogue *catalogue, uint32_t key, uint32_t even_rows)
{
    return catalogue->n % 2 || (catalogue->key[even_rows] >= key &&
                                images_if_first(catalogue->n, set_of_halves(key, even_rows)));
}

/* A fit to the times of tables from N=22 to 32. The dearest have two queens more than half. */
static double cost_of_table(int n, int queens)
{
    double distance = abs(2 * queens - n - 4) / 2.0;
    return 1 / (1 + distance * distance * distance / 6);
}

static float cost_of_key(const struct set_catalogue *catalogue, uint32_t key, bool all_labels)
{
    int n = catalogue->n, queens = 2 * set_size(key) + n % 2;
    struct set_list labels = catalogue->odd[set_size(key)];
    double share =
        (double)sets_from_key(catalogue, labels, all_labels ? 0 : key).count / (double)labels.count;
    double tables = cost_of_table(n, queens) + cost_of_table(n, n - queens);
    return (float)(tables * (n % 2 ? share : share * (4 + share) / 5));
}

struct colours_numbering *colours_numbering_new(int n, bool constrained, struct pacer *pacer)
{
    struct colours_numbering *numbering = memory_zeroed(1, sizeof *numbering);
    if (!numbering)
        return NULL;
    struct set_catalogue *catalogue = &numbering->catalogue;
    set_catalogue_init(catalogue, n);
    for (uint32_t key = 0; key <= set_of_all(catalogue->odds); key++) {
        if (catalogue->key[key] != key)
            continue;
        assert(numbering->key_count < MOST_KEYS);
        struct key_tasks *tasks = &numbering->keys[numbering->key_count++];
        tasks->key = (uint16_t)key;
        tasks->first_chain = numbering->chains;
        tasks->cost = cost_of_key(catalogue, key, constrained);
        struct set_list halves = even_rows_for(catalogue, key);
        for (size_t i = 0; i < halves.count; i++)
            if (is_task(catalogue, key, halves.at[i])) {
                tasks->is_task[i / 64] |= UINT64_C(1) << i % 64;
                numbering->chains++;
            }
        if (!pace(pacer, halves.count * (size_t)n)) {
            free(numbering);
            return NULL;
        }
    }
    return numbering;
}

uint64_t colours_task_count(const struct colours_numbering *numbering)
{
    return (uint64_t)numbering->chains * parts_of_chain(numbering->catalogue.n);
}

/* Each part of all chains comes before the next part of any, so that no shard gets only one. */
static const struct key_tasks *key_of_task(const struct colours_numbering *numbering,
                                           uint64_t number)
{
    uint32_t chain = (uint32_t)number % numbering->chains;
    const struct key_tasks *tasks = numbering->keys;
    for (size_t count = numbering->key_count; count > 1; count -= count / 2)
        tasks += tasks[count / 2].first_chain <= chain ? count / 2 : 0;
    return tasks;
}

struct colours_task colours_task_at(const struct colours_numbering *numbering, uint64_t number)
{
    assert(number < colours_task_count(numbering));
    const struct key_tasks *tasks = key_of_task(numbering, number);
    uint64_t skip = number % numbering->chains - tasks->first_chain;
    size_t word = 0;
    for (; skip >= (uint64_t)__builtin_popcountll(tasks->is_task[word]); word++)
        skip -= (uint64_t)__builtin_popcountll(tasks->is_task[word]);
    uint64_t bits = tasks->is_task[word];
    for (; skip; skip--)
        bits &= bits - 1;
    struct set_list halves = even_rows_for(&numbering->catalogue, tasks->key);
    return (struct colours_task){tasks->key, halves.at[64 * word + (size_t)__builtin_ctzll(bits)],
                                 (uint16_t)(number / numbering->chains)};
}

double colours_task_cost(const void *numbering, uint64_t number)
{
    return key_of_task(numbering, number)->cost;
}
