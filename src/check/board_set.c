#include "check/board_set.h"

#include "base/random.h"
#include "system/alloc.h"

#include <stdlib.h>

#define MOST_WORDS (UINT64_C(1) << 29)

struct board_set board_set_of(int n)
{
    struct board_set set = {(size_t)n, .bits = 1, .in_order = true};
    while (set.n > (size_t)1 << set.bits)
        set.bits++;
    size_t per_word = 64 / set.bits;
    set.key_words = (set.n + per_word - 1) / per_word;
    return set;
}

void board_set_free(struct board_set *set)
{
    free(set->items);
    free(set->table);
}

bool board_set_is_full(const struct board_set *set)
{
    return (set->count + 1) * (set->key_words + 1) > MOST_WORDS;
}

static uint64_t *item_at(const struct board_set *set, size_t index)
{
    return set->items + index * (set->key_words + 1);
}

/* Keys compare as their boards do. */
static uint64_t *pack_as_next(struct board_set *set, const uint32_t *columns)
{
    RESERVE(set->items, set->capacity, (set->count + 1) * (set->key_words + 1));
    uint64_t *key = item_at(set, set->count);
    size_t bits = set->bits, per_word = 64 / bits;
    for (size_t word = 0, row = 0; word < set->key_words; word++) {
        uint64_t packed = 0;
        for (size_t end = MIN(row + per_word, set->n); row < end; row++)
            packed = packed << bits | columns[row];
        key[word] = packed;
    }
    return key;
}

static int compare(const struct board_set *set, const uint64_t *key, size_t index)
{
    const uint64_t *other = item_at(set, index);
    for (size_t word = 0; word < set->key_words; word++)
        if (key[word] != other[word])
            return key[word] < other[word] ? -1 : 1;
    return 0;
}

/* The entry of the table that has this key, or else the free one where it belongs. */
static uint32_t *entry_of(const struct board_set *set, const uint64_t *key)
{
    uint64_t hash = 0;
    for (size_t word = 0; word < set->key_words; word++) {
        hash ^= key[word];
        hash = random_next(&hash);
    }
    size_t slot = hash & (set->table_size - 1);
    while (set->table[slot] && compare(set, key, set->table[slot] - 1))
        slot = (slot + 1) & (set->table_size - 1);
    return &set->table[slot];
}

/* The number of the item with this key, from 1, or 0. Brings the table up to date first. */
static size_t find(struct board_set *set, const uint64_t *key)
{
    if (2 * set->count >= set->table_size) {
        free(set->table);
        for (set->table_size = 64; set->table_size <= 3 * set->count;)
            set->table_size *= 2;
        set->table = alloc_zeroed(set->table_size, sizeof *set->table);
        set->indexed = 0;
    }
    for (; set->indexed < set->count; set->indexed++)
        *entry_of(set, item_at(set, set->indexed)) = (uint32_t)set->indexed + 1;
    return *entry_of(set, key);
}

uint64_t board_set_add(struct board_set *set, const uint32_t *columns, uint64_t line)
{
    uint64_t *key = pack_as_next(set, columns);
    if (!set->in_order || (set->count && compare(set, key, set->count - 1) <= 0)) {
        size_t found = find(set, key);
        if (found)
            return item_at(set, found - 1)[set->key_words];
        set->in_order = false;
    }
    key[set->key_words] = line;
    set->count++;
    return 0;
}

bool board_set_has(struct board_set *set, const uint32_t *columns)
{
    const uint64_t *key = pack_as_next(set, columns);
    bool next = set->cursor < set->count && !compare(set, key, set->cursor);
    size_t found = next ? set->cursor + 1 : find(set, key);
    if (found)
        set->cursor = found;
    return found;
}
