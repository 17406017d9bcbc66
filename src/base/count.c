#include "base/count.h"

#include <string.h>

struct short_text count_in_decimal(count128 count)
{
    struct short_text decimal = {{0}};
    char *first = decimal.text + sizeof decimal.text - 1;
    do {
        *--first = (char)('0' + (int)(count % 10));
        count /= 10;
    } while (count);
    memmove(decimal.text, first, strlen(first) + 1);
    return decimal;
}
