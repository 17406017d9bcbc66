#include "system/number.h"

#include <ctype.h>
#include <stdlib.h>

const char *skip_whole(const char *text, uint64_t *value)
{
    char *end = NULL;
    *value = isdigit((unsigned char)*text) ? strtoull(text, &end, 10) : 0;
    return end;
}
