#include "base/count.h"

#include <string.h>

struct count_digits count_in_decimal(count128 count)
{
    struct count_digits text = {{0}};
    char *first = text.digits + sizeof text.digits - 1;
    do {
        *--first = (char)('0' + (int)(count % 10));
        count /= 10;
    } while (count);
    memmove(text.digits, first, strlen(first) + 1);
    return text;
}
