/* The loops of a kernel that turn tails into bit planes and count leaves on them: see lanes.c.
 *
 * Each byte of a vector is a slot, with a run of one lane's tails. A plane says which of the next
 * PLANE_BITS tails of each slot leave a square open. Lanes differ widely in their tails, so the 16
 * slots of a part are shared out among its 8 lanes by need. */

enum { SLOTS = VECTOR_BYTES, NO_SLOT = 0x80, QUAD = 4 };

/* Without a fast shuffle, each lane keeps its own two. */
enum { FEWEST_SLOTS_OF_LANE = SHARES_SLOTS ? 0 : 2, MOST_SLOTS_OF_LANE = SHARES_SLOTS ? 4 : 2 };

struct slots {
    uint32_t planes;
    uint32_t first[SLOTS + QUAD], end[SLOTS + QUAD]; /* each lane writes a whole quad */
    vector8 gather[2]; /* shuffles that bring each lane's slots into its two bytes */
};

typedef vector8 plane_list[PLANE_LIST_LENGTH];
typedef uint32_t slot_quad __attribute__((vector_size(4 * QUAD), aligned(4), may_alias));

/* Sets a byte for each lane of a part. False if they add up to more slots than it has. */
INLINE bool count_slots(const uint32_t *lane_starts, uint32_t run, uint64_t *slots_of_lanes)
{
    uint8_t counts[8];
    for (int lane = 0; lane < 8; lane++) {
        int32_t tails = (int32_t)(lane_starts[lane + 1] - lane_starts[lane]), each = (int32_t)run;
        int needed = (tails > 0) + (tails > each) + (tails > 2 * each) + (tails > 3 * each);
        counts[lane] = (uint8_t)MAX(needed, FEWEST_SLOTS_OF_LANE);
    }
    memcpy(slots_of_lanes, counts, sizeof counts);
    return *slots_of_lanes * 0x0101010101010101 >> 56 <= 16;
}

/* Finds a run that holds all tails. Lanes seldom fill more than 13 of the 16 slots. */
INLINE void share_slots(const uint32_t *lane_starts, struct slots *slots)
{
    uint32_t fullest = 0;
    for (int lane = 0; lane < LANES; lane++)
        fullest = MAX(fullest, lane_starts[lane + 1] - lane_starts[lane]);
    uint32_t run = (fullest + MOST_SLOTS_OF_LANE - 1) / MOST_SLOTS_OF_LANE;
    for (int lane = 0; lane < LANES; lane += 8)
        run = MAX(run, (lane_starts[lane + 8] - lane_starts[lane] + 12) / 13);
    run += -run % PLANE_BITS;
    uint64_t counts[PARTS_OF_VECTOR];
    for (;; run += PLANE_BITS) {
        bool fit = true;
        for (int part = 0; part < PARTS_OF_VECTOR; part++)
            fit &= count_slots(lane_starts + 8 * part, run, &counts[part]);
        if (fit)
            break;
    }
    slots->planes = run / PLANE_BITS;

    uint16_t first_slot[LANES], end_slot[LANES];
    for (int part = 0; part < PARTS_OF_VECTOR; part++) {
        uint32_t *first = slots->first + 16 * part, *end = slots->end + 16 * part;
        memset(first, 0, 16 * sizeof *first);
        memset(end, 0, 16 * sizeof *end);
        size_t slot = 0;
        UNROLLED
        for (int lane = 8 * part; lane < 8 * part + 8; lane++) {
            *(slot_quad *)(first + slot) = lane_starts[lane] + (slot_quad){0, 1, 2, 3} * run;
            *(slot_quad *)(end + slot) = lane_starts[lane + 1] + (slot_quad){0};
            first_slot[lane] = (uint16_t)slot;
            slot += ((const uint8_t *)counts)[lane];
            end_slot[lane] = (uint16_t)slot;
        }
    }
    for (int round = 0; round < 2; round++) {
        vector8 slot =
            (vector8)(*(vector16 *)first_slot * 0x101 + (uint16_t)(0x100 + 0x202 * round));
        vector8 end = (vector8)(*(vector16 *)end_slot * 0x101);
        slots->gather[round] =
            slot | ((vector8)((signed_vector8)end <= (signed_vector8)slot) & NO_SLOT);
    }
}

/* Swaps the number of a vector with the place of an element in its part. */
INLINE void transpose_parts(vector8 *v, const int count)
{
    UNROLLED
    for (int distance = count / 2; distance; distance /= 2) {
        UNROLLED
        for (int i = 0; i < count; i++)
            if (!(i & distance)) {
                vector8 low = zip(v[i], v[i + distance], count == 8, 0);
                v[i + distance] = zip(v[i], v[i + distance], count == 8, 1);
                v[i] = low;
            }
    }
}

/* In each group of PLANE_BITS bits, bit j of v[i] changes places with bit i of v[j]. */
INLINE void transpose_bits(vector16 v[PLANE_BITS])
{
    UNROLLED
    for (int distance = 1; distance < PLANE_BITS; distance *= 2) {
        uint16_t low_bits = (uint16_t)(0xffff / ((1 << distance) + 1));
        UNROLLED
        for (int i = 0; i < PLANE_BITS; i++)
            if (!(i & distance)) {
                vector16 moved = (v[i] >> distance ^ v[i + distance]) & low_bits;
                v[i + distance] ^= moved;
                v[i] ^= moved << distance;
            }
    }
}

/* Only the first row's planes are cleared of what is no tail: every leaf uses one of them. */
static void make_plane(const uint64_t *tails, const uint32_t *first, signed_vector8 tails_of_slot,
                       int plane, plane_list *squares)
{
    vector8 bytes[PLANE_BITS / 2][16], present = {0};
    for (int pair = 0; pair < PLANE_BITS / 2; pair++) {
        UNROLLED
        for (int slot = 0; slot < 16; slot++)
            bytes[pair][slot] = load_parts(tails + plane * PLANE_BITS + 2 * pair, first + slot);
        transpose_parts(bytes[pair], 16);
    }
    UNROLLED
    for (int bit = 0; bit < PLANE_BITS; bit++)
        present |=
            (vector8)(tails_of_slot > (int8_t)(plane * PLANE_BITS + bit)) & (uint8_t)(1 << bit);
    UNROLLED
    for (int byte = 0; byte < 8; byte++) {
        int in_memory = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 - byte : byte;
        vector16 v[PLANE_BITS];
        UNROLLED
        for (int tail = 0; tail < PLANE_BITS; tail++)
            v[tail] = (vector16)bytes[tail / 2][8 * (tail % 2) + in_memory];
        transpose_bits(v);
        UNROLLED
        for (int bit = 0; bit < 8; bit++) {
            vector8 square = (vector8)(v[bit % PLANE_BITS] >> (bit - bit % PLANE_BITS));
            if (byte < 2)
                square &= present;
            squares[8 * byte + bit][plane] = square;
        }
    }
}

INLINE vector8 in_lanes(vector8 of_slots, vector8 first_slots, vector8 later_slots)
{
#if SHARES_SLOTS
    return shuffled(of_slots, first_slots) + shuffled(of_slots, later_slots);
#else
    (void)first_slots;
    (void)later_slots;
    return of_slots;
#endif
}

INLINE void *quarters_past(void *base, size_t quarters)
{
    return (char *)base + quarters * (VECTOR_BYTES / 4);
}

INLINE void run_program(const struct leaf_program *program, const vector8 gather[2],
                        plane_list *squares, uint16_t *cells, const int planes)
{
    const vector8 first_slots = gather[0], later_slots = gather[1];
    const struct tail_pair *pair = program->pairs;
    plane_list *lowers = squares + TAIL_SQUARES;
    for (size_t i = 0, count = program->lower_count; i < count; i++, pair++) {
        const vector8 *first = squares[pair->first], *second = squares[pair->second];
        UNROLLED
        for (int plane = 0; plane < planes; plane++)
            lowers[i][plane] = first[plane] & second[plane];
    }
    const struct leaf *leaf = program->leaves;
    for (const struct tail_pair *last = pair + program->upper_count; pair < last; pair++) {
        vector8 upper[MOST_PLANES];
        UNROLLED
        for (int plane = 0; plane < planes; plane++)
            upper[plane] = squares[pair->first][plane] & squares[pair->second][plane];
        const struct leaf *end = leaf + pair->leaves;
        do {
            const vector8 *lower = quarters_past(lowers, leaf->lower);
            vector16 *cell = quarters_past(cells, leaf->cell);
            __builtin_prefetch(quarters_past(cells, leaf[LEAVES_AHEAD].cell), 1);
            vector8 sum = count_bits(upper[0] & lower[0]);
            UNROLLED
            for (int plane = 1; plane < planes; plane++)
                sum += count_bits(upper[plane] & lower[plane]);
            *cell = add_to_cells(*cell, in_lanes(sum, first_slots, later_slots));
        } while (++leaf < end);
    }
}

/* A copy of the loop for each number of planes keeps the upper pair in registers. */
static __attribute__((noinline)) void run_program_on(const struct leaf_program *program,
                                                     const vector8 gather[2], plane_list *squares,
                                                     uint16_t *cells, int planes)
{
    UNROLLED
    for (int constant = 1; constant <= MOST_PLANES; constant++)
        if (planes == constant)
            run_program(program, gather, squares, cells, constant);
}

static void count_leaves(const struct leaf_program *program, const uint64_t *tails,
                         const uint32_t *lane_starts, void *scratch, uint16_t *cells)
{
    if (lane_starts[0] == lane_starts[LANES])
        return;
    struct slots slots;
    share_slots(lane_starts, &slots);
    for (uint32_t passes = (slots.planes + MOST_PLANES - 1) / MOST_PLANES; passes; passes--) {
        uint32_t planes = passes > 1 ? slots.planes / passes : slots.planes, first[SLOTS];
        int8_t tails_of_slot[SLOTS];
        for (int slot = 0; slot < SLOTS; slot++) {
            first[slot] = MIN(slots.first[slot], slots.end[slot]);
            tails_of_slot[slot] = (int8_t)MIN(slots.end[slot] - first[slot], INT8_MAX);
            slots.first[slot] += planes * PLANE_BITS;
        }
        for (int plane = 0; plane < (int)planes; plane++)
            make_plane(tails, first, *(signed_vector8 *)tails_of_slot, plane, scratch);
        run_program_on(program, slots.gather, scratch, cells, (int)planes);
        slots.planes -= planes;
    }
}

static void store_rows(const uint16_t *cells, size_t count, uint16_t *const *rows)
{
    for (size_t first = 0; first < count; first += ENTRY_STEP) {
        vector8 v[ENTRY_STEP];
        UNROLLED
        for (size_t i = 0; i < ENTRY_STEP; i++)
            v[i] = ((const vector8 *)cells)[first + i];
        transpose_parts(v, ENTRY_STEP);
        UNROLLED
        for (int lane = 0; lane < 8; lane++)
            for (int part = 0; part < PARTS_OF_VECTOR; part++)
                memcpy(rows[8 * part + lane] + first, (char *)&v[lane] + 16 * part, 16);
    }
}
