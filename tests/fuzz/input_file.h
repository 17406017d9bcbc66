/* Gives a fuzzer's bytes a path, for readers that open files. */
#ifndef TESTS_FUZZ_INPUT_FILE_H
#define TESTS_FUZZ_INPUT_FILE_H

#include "system/output.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* The file has no name in any folder, so a crash leaves nothing behind. */
static inline const char *input_file(const uint8_t *data, size_t size)
{
    static FILE *file;
    static char path[32];
    if (!file)
        file = tmpfile();
    REQUIRE(file);
    int fd = fileno(file);
    REQUIRE(lseek(fd, 0, SEEK_SET) == 0 && write_fully(fd, data, size));
    REQUIRE(ftruncate(fd, (off_t)size) == 0 && lseek(fd, 0, SEEK_SET) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    return path;
}

#endif
