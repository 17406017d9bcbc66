/* The loops of a kernel that drop the members that a queen attacks: see lanes.c. */

static void filter(const struct member_lists *from, uint64_t placement, struct member_lists *to)
{
    const vector64 used = (vector64){0} + placement;
    const uint64_t *at = from->words + from->start[0];
    uint64_t *words = to->words;
    size_t kept = 0, labels = to->labels = from->labels;
    to->start[0] = 0;
    for (size_t label = 0; label < labels; label++) {
        for (const uint64_t *end = from->words + from->start[label + 1]; at < end; at += WORDS) {
            vector64 members = *(const vector64 *)at;
            unsigned fitting = words_apart(members, used);
            store_chosen_words(words + kept, members, fitting);
            kept += count_chosen(fitting);
        }
        *(vector64 *)(words + kept) = ~(vector64){0};
        kept += -kept % WORDS;
        to->start[label + 1] = (uint32_t)kept;
    }
}

static void find_tails(const uint64_t *words, size_t count, const struct colour_row *tail_rows,
                       uint64_t *tails)
{
    vector64 rising[TAIL_ROWS], falling[TAIL_ROWS];
    for (int row = 0; row < TAIL_ROWS; row++) {
        rising[row] = (vector64)spread((uint32_t)tail_rows[row].rising) >> 32;
        falling[row] = ((vector64)spread((uint32_t)tail_rows[row].falling) >> 32) + 32;
    }
    for (size_t i = 0; i < count; i += WORDS) {
        vector64 members = *(const vector64 *)(words + i), attacked = {0};
        UNROLLED
        for (int row = 0; row < TAIL_ROWS; row++)
            attacked = attacked >> 16 | (members >> rising[row] | members >> falling[row]) << 48;
        *(vector64 *)(tails + i) = ~attacked;
    }
}

enum { WORDS_AHEAD = 64 };
_Static_assert((int)WORDS_AHEAD <= (int)LIST_SLACK, "a prefetch stays inside its list");

static void filter_tails(const uint64_t *words, const uint64_t *tails, size_t count,
                         uint64_t placement, uint64_t open, uint64_t *to, uint32_t *positions)
{
    const vector64 used = (vector64){0} + placement, left = (vector64){0} + open;
    size_t kept = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i += WORDS) {
        __builtin_prefetch(words + i + WORDS_AHEAD);
        __builtin_prefetch(tails + i + WORDS_AHEAD);
        vector64 tail = *(const vector64 *)(tails + i) & left;
        unsigned fitting = words_apart_with_open_rows(*(const vector64 *)(words + i), used, tail);
        *positions++ = (uint32_t)kept;
        store_chosen_words(to + kept, tail, fitting);
        kept += count_chosen(fitting);
    }
    *positions = (uint32_t)kept;
}
