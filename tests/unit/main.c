#include "suite.h"

#include <stdlib.h>

/* Only a guard against hangs: no test depends on speed. */
enum { TIMEOUT_SECONDS = 600 };

int main(int argc, char **argv)
{
    (void)argc;
    TCase *tests = tcase_create("unit");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
