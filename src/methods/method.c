#include "methods/method.h"

#include "system/alloc.h"

#include <string.h>

const struct method *method_named(const char *name)
{
    static const struct method *const methods[] = {
        &prefix_method,    &halves_method,       &constrained_method,
        &half_turn_method, &quarter_turn_method,
    };
    for (size_t i = 0; i < LENGTH_OF(methods); i++)
        if (strcmp(name, methods[i]->name) == 0)
            return methods[i];
    return NULL;
}
