/* Each test program defines add_tests and is linked with main.c. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include "system/text.h"

#include <check.h>

void add_tests(TCase *tests);

#endif
