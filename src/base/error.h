/* Exit statuses, and the one message that explains a failure. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum status {
    STATUS_OK = 0,
    STATUS_CHECK_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_SYSTEM = 3,
    STATUS_STOPPED = 75,
};

struct error {
    enum status status;
    char message[2048]; /* may be empty when the cause has been reported already */
};

void error_set(struct error *error, enum status status, const char *format, ...) PRINTF_LIKE(3);

/* Sets the error and is false, for `return FAIL(...)`. A macro, so that analysers see the value. */
#define FAIL(...) (error_set(__VA_ARGS__), false)

#endif
