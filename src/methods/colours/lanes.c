/* The placements of the listed rows are the members of their label. The walked rows are searched
 * once for the whole group, and each queen there drops the members that it attacks. In the last
 * four rows, the tail, nothing more is dropped: the kernel turns the survivors into bit planes, and
 * a way to fill the tail is then an AND and a bit count for all members of all lanes. */
#include "methods/colours/lanes.h"

#include "methods/colours/leaves.h"

#include <assert.h>
#include <string.h>

enum { MOST_LABELS = 1024, MOST_MEMBERS = 1 << 22 };

/* The members at each depth of the head, and two lists of tails. None outgrows the first. */
enum { LISTS = MOST_HEAD_ROWS + 2, MEMBER_SLACK = STACK_BOARDS + LIST_SLACK };

/* A placement of all rows above the tail. */
struct head_node {
    uint64_t parent, placement; /* without and with its last queen */
    uint64_t open;              /* of the tail */
    struct leaf_program program;
};

/* Neighbouring nodes, which touch few cells. Each block of labels goes through all of them before
 * the next one starts, so its cells and members stay in the cache. */
enum { BATCH_NODES = MOST_PAIRS, BATCH_LEAVES = 1 << 17 };

struct node_batch {
    size_t count, pair_count, leaf_count;
    struct head_node nodes[BATCH_NODES];
    struct tail_pair pairs[BATCH_NODES * MOST_PROGRAM_PAIRS];
    struct leaf leaves[BATCH_LEAVES + MOST_PROGRAM_LEAVES];
};

struct lane_counter {
    const struct colours_kernel *kernel;
    struct pacer *pacer;
    struct sampling *sampling;
    size_t most_labels, most_members;
    uint64_t *arena;
    uint32_t *positions;
    uint16_t *cells;     /* block after block, a vector for each entry of a row */
    uint16_t *spare_row; /* for the lanes that have no label */
    void *planes;
    struct node_batch *batch;

    const struct lane_group *group;
    struct row_order order;        /* of the walk in progress */
    const struct colour_row *rows; /* its walked ones */
    int head_rows;
    size_t blocks;
    uint32_t starts[MOST_HEAD_ROWS][MOST_LABELS + 1];
};

struct lane_counter *lane_counter_new(struct pool *pool, const struct colours_kernel *kernel,
                                      size_t row_length, size_t bytes, struct pacer *pacer,
                                      struct sampling *sampling)
{
    struct lane_counter *counter = pool_zeroed(pool, 1, sizeof *counter);
    if (!counter)
        return NULL;
    size_t row_bytes = row_length * sizeof(uint16_t);
    size_t labels = MIN(MAX(bytes / 4 / row_bytes / MOST_LANES, 1) * MOST_LANES, MOST_LABELS);
    size_t members = (bytes - MIN(bytes, labels * row_bytes)) / (LISTS + 1) / sizeof(uint64_t);
    members = MIN(members, MOST_MEMBERS);
    counter->kernel = kernel;
    counter->pacer = pacer;
    counter->sampling = sampling;
    counter->most_labels = labels;
    counter->most_members = members;
    counter->arena = pool_aligned(pool, LISTS * (members + MEMBER_SLACK) * sizeof(uint64_t));
    counter->positions = pool_aligned(pool, (members + MEMBER_SLACK) * sizeof(uint32_t));
    counter->cells = pool_aligned(pool, labels * row_bytes);
    counter->spare_row = pool_aligned(pool, row_bytes);
    counter->planes = pool_aligned(pool, PLANE_SCRATCH_BYTES);
    counter->batch = pool_zeroed(pool, 1, sizeof *counter->batch);
    return counter;
}

static size_t words_in(const struct member_lists *lists)
{
    return lists->start[lists->labels] - lists->start[0];
}

static uint64_t *room_after(uint64_t *list, size_t words)
{
    return list + words + WIDEST_VECTOR_BYTES / sizeof *list;
}

static uint16_t *cells_of_block(const struct lane_counter *counter, size_t block)
{
    return counter->cells + block * counter->group->row_length * counter->kernel->lanes;
}

static uint32_t open_squares(const struct lane_counter *counter, int row, uint64_t placement,
                             uint32_t columns)
{
    return counter->group->columns.all & ~closed_columns(counter->group->columns, columns) &
           ~attacked_squares(counter->rows[row], placement) & ~counter->rows[row].closed;
}

static void count_block(struct lane_counter *counter, const struct member_lists *members,
                        uint64_t *room, uint16_t *cells)
{
    const struct colours_kernel *kernel = counter->kernel;
    const struct node_batch *batch = counter->batch;
    uint32_t starts[MOST_LANES + 1], lane_starts[MOST_LANES + 1];
    struct member_lists of_parent = {room, starts, 0};
    uint64_t *tails = NULL, *survivors = NULL;
    size_t words = 0;
    int vector_shift = __builtin_ctzll(kernel->vector_words);
    for (const struct head_node *node = batch->nodes; node < batch->nodes + batch->count; node++) {
        if (!tails || node->parent != node[-1].parent) {
            kernel->filter(members, node->parent, &of_parent);
            words = words_in(&of_parent);
            tails = room_after(room, words);
            survivors = room_after(tails, words);
            kernel->find_tails(room, words, counter->rows + counter->head_rows, tails);
        }
        kernel->filter_tails(room, tails, words, node->placement, node->open, survivors,
                             counter->positions);
        for (size_t lane = 0; lane <= kernel->lanes; lane++)
            lane_starts[lane] = counter->positions[starts[lane] >> vector_shift];
        kernel->count_leaves(&node->program, survivors, lane_starts, counter->planes, cells);
        size_t passes = 1 + lane_starts[kernel->lanes] / 512;
        if (!pace(counter->pacer, words / 4 + node->program.leaf_count * passes))
            return;
    }
}

static void count_batch(struct lane_counter *counter, const struct member_lists *members)
{
    struct node_batch *batch = counter->batch;
    size_t lanes = counter->kernel->lanes;
    struct sampled_loop loop = sampling_begin(counter->sampling, counter->blocks);
    for (size_t block = loop.first; block < counter->blocks; block += loop.stride) {
        struct member_lists of_block = {members->words, members->start + block * lanes, lanes};
        if (words_in(&of_block) && !counter->pacer->stopped)
            count_block(counter, &of_block, room_after(members->words, words_in(members)),
                        cells_of_block(counter, block));
    }
    sampling_end(counter->sampling, loop);
    batch->count = batch->pair_count = batch->leaf_count = 0;
}

/* Adds every node under the placement to the batch. The members fit what is above its last two. */
static void add_nodes(struct lane_counter *counter, const struct member_lists *members, int depth,
                      uint64_t parent, uint64_t placement, uint32_t columns)
{
    if (depth < counter->head_rows) {
        for (uint32_t open = open_squares(counter, depth, placement, columns); open;
             open &= open - 1)
            add_nodes(counter, members, depth + 1, placement,
                      placement | diagonals_of(counter->rows[depth], __builtin_ctz(open)),
                      columns | (open & -open));
        return;
    }
    struct node_batch *batch = counter->batch;
    assert(batch->count < BATCH_NODES && batch->leaf_count <= BATCH_LEAVES);
    struct head_node *node = &batch->nodes[batch->count];
    *node = (struct head_node){
        .parent = parent,
        .placement = placement,
        .program = {.pairs = batch->pairs + batch->pair_count,
                    .leaves = batch->leaves + batch->leaf_count},
    };
    for (int row = 0; row < TAIL_ROWS; row++)
        node->open |= (uint64_t)open_squares(counter, depth + row, placement, columns) << 16 * row;
    leaves_write(counter->group, counter->rows + depth, columns, node->open, &node->program);
    batch->count += node->program.leaf_count > 0;
    batch->pair_count +=
        node->program.leaf_count ? node->program.lower_count + node->program.upper_count : 0;
    batch->leaf_count += node->program.leaf_count;
    if (batch->leaf_count > BATCH_LEAVES || batch->count == BATCH_NODES)
        count_batch(counter, members);
}

/* The members fit the placement. */
static void walk(struct lane_counter *counter, const struct member_lists *members, int depth,
                 uint64_t placement, uint32_t columns)
{
    size_t words = words_in(members);
    if (!words || !pace(counter->pacer, words / 4))
        return;
    if (depth + 2 >= counter->head_rows) {
        add_nodes(counter, members, depth, placement, placement, columns);
        count_batch(counter, members);
        return;
    }
    int squares[HALF_MAX_LINES];
    size_t count = 0;
    for (uint32_t open = open_squares(counter, depth, placement, columns); open; open &= open - 1)
        squares[count++] = __builtin_ctz(open);
    struct member_lists fewer = {room_after(members->words, words), counter->starts[depth + 1], 0};
    struct sampled_loop loop = sampling_begin(counter->sampling, count);
    for (size_t i = loop.first; i < count && !counter->pacer->stopped; i += loop.stride) {
        uint64_t longer = placement | diagonals_of(counter->rows[depth], squares[i]);
        counter->kernel->filter(members, longer, &fewer);
        walk(counter, &fewer, depth + 1, longer, columns | 1U << squares[i]);
    }
    sampling_end(counter->sampling, loop);
}

static void walk_from_edge(struct lane_counter *counter, const struct member_lists *members)
{
    const struct row_order *order = counter->group->order;
    struct sampled_loop loop = sampling_begin(counter->sampling, (size_t)order->walked);
    for (size_t row = loop.first; row < (size_t)order->walked; row += loop.stride) {
        counter->order = colour_edge_order(order, (int)row);
        walk(counter, members, 0, 0, 0);
    }
    sampling_end(counter->sampling, loop);
}

/* Says how many labels fit. The lanes that the last block has to spare get no members. */
static size_t list_members(struct lane_counter *counter, struct backtracker *search, size_t wanted,
                           struct member_lists *members)
{
    const struct lane_group *group = counter->group;
    size_t count = 0, words = 0, lanes = counter->kernel->lanes;
    for (; count < wanted; members->start[++count] = (uint32_t)words) {
        size_t room = counter->most_members - MIN(words, counter->most_members);
        size_t found = backtrack_members(search, group->order, group->labels[count],
                                         counter->arena + words, room);
        if (found > room) {
            count -= count > lanes ? count % lanes : 0;
            break;
        }
        for (words += found; words % counter->kernel->vector_words; words++)
            counter->arena[words] = UINT64_MAX;
    }
    counter->blocks = (count + lanes - 1) / lanes;
    members->labels = counter->blocks * lanes;
    for (size_t lane = count; lane < members->labels; lane++)
        members->start[lane + 1] = members->start[count];
    return count;
}

size_t lanes_fill(struct lane_counter *counter, struct backtracker *search,
                  const struct lane_group *group)
{
    assert(group->order->walked >= TAIL_ROWS);
    counter->group = group;
    counter->order = *group->order;
    counter->rows = counter->order.row + group->order->listed;
    counter->head_rows = group->order->walked - TAIL_ROWS;
    assert(counter->head_rows <= MOST_HEAD_ROWS);

    /* Groups of one size share the cost of the walk best. */
    size_t lanes = counter->kernel->lanes;
    size_t groups = (group->count + counter->most_labels - 1) / counter->most_labels;
    size_t wanted = (group->count + groups * lanes - 1) / (groups * lanes) * lanes;
    struct member_lists members = {counter->arena, counter->starts[0], 0};
    size_t count = list_members(counter, search, MIN(wanted, group->count), &members);

    memset(counter->cells, 0, counter->blocks * lanes * group->row_length * sizeof(uint16_t));
    if (group->from_edge)
        walk_from_edge(counter, &members);
    else
        walk(counter, &members, 0, 0, 0);
    for (size_t block = 0; block < counter->blocks; block++) {
        uint16_t *rows[MOST_LANES];
        for (size_t lane = 0, label = block * lanes; lane < lanes; lane++, label++)
            rows[lane] = label < count ? group->rows[label] : counter->spare_row;
        counter->kernel->store_rows(cells_of_block(counter, block), group->row_length, rows);
    }
    return count;
}
