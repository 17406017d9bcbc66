#include "methods/colours/leaves.h"

#include <string.h>

enum { MASK_WORDS = (MOST_PAIRS + 63) / 64 };

/* Masks have a bit for each lower pair. */
struct lower_index {
    uint64_t with_square[2][16][MASK_WORDS];
    uint32_t columns[MOST_PAIRS];
    size_t words;
};

static uint32_t squares_of_row(uint64_t tail, int row)
{
    return tail >> 16 * row & 0xffff;
}

static uint32_t attacked_from(const struct lane_group *group, const struct colour_row *rows,
                              int row, int square, int other_row)
{
    return (attacked_squares(rows[other_row], diagonals_of(rows[row], square)) |
            closed_columns(group->columns, 1U << square)) &
           0xffff;
}

static void write_lowers(const struct lane_group *group, const struct colour_row *rows,
                         uint64_t open, struct lower_index *index, struct leaf_program *program)
{
    size_t count = 0;
    memset(index->with_square, 0, sizeof index->with_square);
    for (uint32_t thirds = squares_of_row(open, 2); thirds; thirds &= thirds - 1) {
        int third = __builtin_ctz(thirds);
        uint32_t fourths = squares_of_row(open, 3) & ~attacked_from(group, rows, 2, third, 3);
        for (; fourths; fourths &= fourths - 1, count++) {
            int fourth = __builtin_ctz(fourths);
            index->with_square[0][third][count / 64] |= UINT64_C(1) << count % 64;
            index->with_square[1][fourth][count / 64] |= UINT64_C(1) << count % 64;
            index->columns[count] = 1U << third | 1U << fourth;
            program->pairs[count] =
                (struct tail_pair){(uint8_t)(32 + third), (uint8_t)(48 + fourth), 0};
        }
    }
    program->lower_count = count;
    index->words = (count + 63) / 64;
}

/* The lower pairs that have none of these squares. */
static void lowers_without(const struct lower_index *index, size_t count, uint32_t thirds,
                           uint32_t fourths, uint64_t *mask)
{
    uint64_t others[MASK_WORDS] = {0};
    for (uint32_t squares = thirds | fourths << 16; squares; squares &= squares - 1) {
        int square = __builtin_ctz(squares);
        for (size_t word = 0; word < MASK_WORDS; word++)
            others[word] |= index->with_square[square / 16][square % 16][word];
    }
    for (size_t word = 0; word < index->words; word++)
        mask[word] = ~others[word] & UINT64_MAX >> (64 * (word + 1) > count ? 64 - count % 64 : 0);
}

void leaves_write(const struct lane_group *group, const struct colour_row *rows, uint32_t columns,
                  uint64_t open, struct leaf_program *program)
{
    struct lower_index index;
    write_lowers(group, rows, open, &index, program);

    uint64_t safe[2][16][MASK_WORDS];
    for (int row = 0; row < 2; row++)
        for (uint32_t squares = squares_of_row(open, row); squares; squares &= squares - 1) {
            int square = __builtin_ctz(squares);
            lowers_without(&index, program->lower_count, attacked_from(group, rows, row, square, 2),
                           attacked_from(group, rows, row, square, 3), safe[row][square]);
        }

    const uint16_t *place_of_set = group->place_of_set;
    struct leaf *leaf = program->leaves;
    size_t uppers = 0;
    for (uint32_t firsts = squares_of_row(open, 0); firsts; firsts &= firsts - 1) {
        int first = __builtin_ctz(firsts);
        uint32_t seconds = squares_of_row(open, 1) & ~attacked_from(group, rows, 0, first, 1);
        for (; seconds; seconds &= seconds - 1) {
            int second = __builtin_ctz(seconds);
            uint32_t above = columns | 1U << first | 1U << second;
            const struct leaf *start = leaf;
            for (size_t word = 0; word < index.words; word++) {
                uint64_t lowers = safe[0][first][word] & safe[1][second][word];
                for (; lowers; lowers &= lowers - 1) {
                    size_t lower = 64 * word + (size_t)__builtin_ctzll(lowers);
                    uint16_t cell = place_of_set[above | index.columns[lower]];
                    *leaf = (struct leaf){(uint16_t)(4 * PLANE_LIST_LENGTH * lower),
                                          (uint16_t)(4 * cell)};
                    leaf += cell != NO_PLACE;
                }
            }
            program->pairs[program->lower_count + uppers] = (struct tail_pair){
                (uint8_t)first, (uint8_t)(16 + second), (uint16_t)(leaf - start)};
            uppers += leaf != start;
        }
    }
    program->upper_count = uppers;
    program->leaf_count = (size_t)(leaf - program->leaves);
}
