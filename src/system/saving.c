#include "system/saving.h"

#include <stddef.h>

static _Atomic unsigned begun, ended;
static void (*listener)(void *context), *listener_context;

void saving_begin(void)
{
    begun++;
}

void saving_end(bool saved_work)
{
    if (saved_work && listener) {
        listener(listener_context);
        listener = NULL;
    }
    ended++;
}

unsigned saving_number(void)
{
    unsigned number = begun;
    return number == ended ? 0 : number;
}

void saving_tell_of_first_work(void (*tell)(void *context), void *context)
{
    listener = tell;
    listener_context = context;
}
