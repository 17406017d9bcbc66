/* Reads the numbers, sizes and durations of the command line. Each is false for any other text. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include <stdbool.h>
#include <stdint.h>

/* Digits only. A number too large to hold reads as UINT64_MAX. */
bool value_whole(const char *text, uint64_t *value);

/* Two such numbers around a separator. */
bool value_pair(const char *text, const char *separator, uint64_t *first, uint64_t *second);

/* A..B, or one number for both. */
bool value_range(const char *text, uint64_t *first, uint64_t *last);

/* A decimal number; `percent` tells whether a % followed it. */
bool value_decimal(const char *text, double *value, bool *percent);

/* Such as 512M, 2g or 1.5GiB, in powers of 1024. A bare number is bytes. */
bool value_bytes(const char *text, uint64_t *bytes);

/* Such as 90s, 1.5h or 1h30m, or one of Slurm's forms: M, M:S, H:M:S, D-H, D-H:M, D-H:M:S and
 * UNLIMITED. */
bool value_duration(const char *text, double *seconds);

#endif
