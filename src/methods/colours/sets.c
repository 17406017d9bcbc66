#include "methods/colours/sets.h"

uint32_t set_even_half(uint32_t set)
{
    set &= 0x55555555;
    set = (set | set >> 1) & 0x33333333;
    set = (set | set >> 2) & 0x0f0f0f0f;
    set = (set | set >> 4) & 0x00ff00ff;
    return (set | set >> 8) & 0xffff;
}

uint32_t set_odd_half(uint32_t set)
{
    return set_even_half(set >> 1);
}

static uint32_t spread_out(uint32_t half)
{
    half = (half | half << 8) & 0x00ff00ff;
    half = (half | half << 4) & 0x0f0f0f0f;
    half = (half | half << 2) & 0x33333333;
    return (half | half << 1) & 0x55555555;
}

uint32_t set_of_halves(uint32_t odd, uint32_t even)
{
    return spread_out(odd) << 1 | spread_out(even);
}

static void begin_lists(struct set_list *lists, uint16_t **ends, uint16_t *room, int width)
{
    size_t count = 1;
    for (int size = 0; size <= width; size++) {
        lists[size] = (struct set_list){room, count};
        ends[size] = room;
        room += count;
        count = count * (size_t)(width - size) / (size_t)(size + 1);
    }
}

enum { UNSEEN = 0xffff }; /* no key is as large */

static void add_rotations(struct set_catalogue *catalogue, uint16_t **ends, uint32_t half,
                          uint32_t key)
{
    for (; catalogue->key[half] == UNSEEN; half = set_rotated(half, catalogue->odds)) {
        catalogue->key[half] = (uint16_t)key;
        *ends[set_size(half)]++ = (uint16_t)half;
    }
}

void set_catalogue_init(struct set_catalogue *catalogue, int n)
{
    int odds = n / 2, evens = n - odds;
    catalogue->n = n;
    catalogue->odds = odds;
    catalogue->evens = evens;
    uint32_t all = set_of_all(odds);
    uint16_t *ends[HALF_MAX_LINES + 1];

    begin_lists(catalogue->odd, ends, catalogue->sorted[0], odds);
    for (uint32_t half = 0; half <= all; half++)
        catalogue->key[half] = UNSEEN;
    /* The first half to be met of any family of images is its key. */
    for (uint32_t key = 0; key <= all; key++) {
        uint32_t images[] = {key, set_reversed(key, odds), key ^ all,
                             set_reversed(key, odds) ^ all};
        for (int i = 0; i < (n % 2 ? 2 : 4); i++)
            add_rotations(catalogue, ends, images[i], key);
    }

    begin_lists(catalogue->even, ends, catalogue->sorted[1], evens);
    for (uint32_t half = 0; half <= set_of_all(evens); half++)
        *ends[set_size(half)]++ = (uint16_t)half;
}

struct set_list sets_from_key(const struct set_catalogue *catalogue, struct set_list sets,
                              uint32_t key)
{
    size_t low = 0, high = sets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (catalogue->key[sets.at[middle]] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return (struct set_list){sets.at + low, sets.count - low};
}
