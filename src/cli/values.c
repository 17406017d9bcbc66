#include "cli/values.h"

#include "base/macros.h"
#include "formats/notation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/* Returns what follows the number, or NULL if there is none. */
static const char *skip_decimal(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    size_t length = (size_t)(end - text);
    bool plain = strspn(text, ".0123456789") && strspn(text, ".0123456789eE+-") >= length;
    return length && plain && isfinite(*value) ? end : NULL;
}

bool value_whole(const char *text, uint64_t *value)
{
    const char *rest = read_whole_number(text, value);
    return rest && !*rest;
}

bool value_pair(const char *text, const char *separator, uint64_t *first, uint64_t *second)
{
    const char *rest = read_whole_number(text, first);
    size_t length = strlen(separator);
    return rest && strncmp(rest, separator, length) == 0 && value_whole(rest + length, second);
}

bool value_range(const char *text, uint64_t *first, uint64_t *last)
{
    return value_pair(text, "..", first, last) ||
           (value_whole(text, first) && value_whole(text, last));
}

bool value_decimal(const char *text, double *value, bool *percent)
{
    const char *rest = skip_decimal(text, value);
    *percent = rest && *rest == '%';
    return rest && !rest[*percent];
}

bool value_bytes(const char *text, uint64_t *bytes)
{
    static const char units[] = "kmgt";
    double amount;
    const char *rest = skip_decimal(text, &amount);
    if (!rest)
        return false;
    const char *unit = *rest ? strchr(units, tolower((unsigned char)*rest)) : NULL;
    if (unit) {
        amount = ldexp(amount, 10 * (int)(unit - units + 1));
        rest += strcasecmp(rest + 1, "ib") == 0 || strcasecmp(rest + 1, "i") == 0 ? 2 : 1;
    }
    *bytes = (uint64_t)fmin(amount, 0x1p62);
    return !*rest || strcasecmp(rest, "b") == 0;
}

static bool slurm_duration(const char *text, double *seconds)
{
    uint64_t days = 0, parts[3] = {0};
    const char *rest = read_whole_number(text, &parts[0]);
    bool has_days = rest && *rest == '-';
    if (has_days) {
        days = parts[0];
        rest = read_whole_number(rest + 1, &parts[0]);
    }
    size_t count = 1;
    while (rest && *rest == ':' && count < LENGTH_OF(parts))
        rest = read_whole_number(rest + 1, &parts[count++]);
    double first_unit = has_days || count == 3 ? HOUR : MINUTE;
    *seconds = (double)days * DAY +
               ((double)parts[0] + (double)parts[1] / 60 + (double)parts[2] / 3600) * first_unit;
    return rest && !*rest;
}

static bool duration_with_units(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"min", MINUTE}, {"s", 1}, {"m", MINUTE}, {"h", HOUR}, {"d", DAY}};
    *seconds = 0;
    do {
        double amount;
        text = skip_decimal(text, &amount);
        size_t i = 0;
        while (text && i < LENGTH_OF(units) &&
               strncasecmp(text, units[i].name, strlen(units[i].name)) != 0)
            i++;
        if (!text || i == LENGTH_OF(units))
            return false;
        *seconds += amount * units[i].seconds;
        text += strlen(units[i].name);
    } while (*text);
    return true;
}

bool value_duration(const char *text, double *seconds)
{
    *seconds = INFINITY;
    return strcasecmp(text, "unlimited") == 0 || slurm_duration(text, seconds) ||
           duration_with_units(text, seconds);
}
