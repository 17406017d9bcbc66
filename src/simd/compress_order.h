/* Constant tables of the shuffles that bring chosen lanes to the front of a vector, for the
 * instruction sets that cannot compress. A choice has a bit for each of up to 8 lanes.
 * Code that filled the tables at start-up would also run on CPUs without those sets. */
#ifndef SIMD_COMPRESS_ORDER_H
#define SIMD_COMPRESS_ORDER_H

/* The numbers of the chosen lanes, four bits each. */
#define PLACED(choice, lane)                                                                       \
    (((choice) >> (lane)&1U) * (lane) << 4 * __builtin_popcount((choice) % (1U << (lane))))
#define PACKED_ORDER(choice)                                                                       \
    (PLACED(choice, 1) | PLACED(choice, 2) | PLACED(choice, 3) | PLACED(choice, 4) |               \
     PLACED(choice, 5) | PLACED(choice, 6) | PLACED(choice, 7))

/* The same for four lanes that have two parts each: the numbers of the parts. */
#define PARTS(choice, slot)                                                                        \
    2 * (PACKED_ORDER(choice) >> 4 * (slot)&7), 2 * (PACKED_ORDER(choice) >> 4 * (slot)&7) + 1
#define WIDE_ORDER(choice)                                                                         \
    {                                                                                              \
        PARTS(choice, 0), PARTS(choice, 1), PARTS(choice, 2), PARTS(choice, 3)                     \
    }

/* All 256 choices, with a lane for each number. Each macro lists those without a lane, then those
 * with it. */
#define FROM_LANE_0(...)                                                                           \
    {__VA_ARGS__},                                                                                 \
    {                                                                                              \
        0, __VA_ARGS__                                                                             \
    }
#define FROM_LANE_1(...) FROM_LANE_0(__VA_ARGS__), FROM_LANE_0(1, __VA_ARGS__)
#define FROM_LANE_2(...) FROM_LANE_1(__VA_ARGS__), FROM_LANE_1(2, __VA_ARGS__)
#define FROM_LANE_3(...) FROM_LANE_2(__VA_ARGS__), FROM_LANE_2(3, __VA_ARGS__)
#define FROM_LANE_4(...) FROM_LANE_3(__VA_ARGS__), FROM_LANE_3(4, __VA_ARGS__)
#define FROM_LANE_5(...) FROM_LANE_4(__VA_ARGS__), FROM_LANE_4(5, __VA_ARGS__)
#define FROM_LANE_6(...) FROM_LANE_5(__VA_ARGS__), FROM_LANE_5(6, __VA_ARGS__)
#define LANE_ORDERS FROM_LANE_6(0), FROM_LANE_6(7)

/* For four lanes: the numbers of their bytes. */
#define BYTES(choice, slot) (0x03020100 + 0x04040404 * (PACKED_ORDER(choice) >> 4 * (slot)&3))
#define BYTE_ORDER_OF(choice)                                                                      \
    {                                                                                              \
        BYTES(choice, 0), BYTES(choice, 1), BYTES(choice, 2), BYTES(choice, 3)                     \
    }

#define FOR_4(ENTRY, from) ENTRY(from), ENTRY((from) + 1), ENTRY((from) + 2), ENTRY((from) + 3)
#define FOR_16(ENTRY, from)                                                                        \
    FOR_4(ENTRY, from), FOR_4(ENTRY, (from) + 4), FOR_4(ENTRY, (from) + 8),                        \
        FOR_4(ENTRY, (from) + 12)
#define FOR_64(ENTRY, from)                                                                        \
    FOR_16(ENTRY, from), FOR_16(ENTRY, (from) + 16), FOR_16(ENTRY, (from) + 32),                   \
        FOR_16(ENTRY, (from) + 48)
#define FOR_256(ENTRY) FOR_64(ENTRY, 0), FOR_64(ENTRY, 64), FOR_64(ENTRY, 128), FOR_64(ENTRY, 192)

#endif
