/* Checks any bytes as a list of boards. Their length picks the options, so seeds are plain lists.
 */
#include "check/check.h"
#include "input_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct output nowhere;
    struct error error;
    if (!nowhere.name)
        REQUIRE(output_open(&nowhere, "/dev/null", &error));
    struct problem problem = {.n = 4};
    problem_add_queen(&problem, (struct square){0, 1});
    problem_block(&problem, (struct square){2, 3});
    struct check_request request = {
        .path = input_file(data, size),
        .n = size % 11 == 0 ? problem.n
             : size % 7     ? -1
                            : (int)(size / 7 % 6),
        .constraints = size % 11 ? NULL : &problem,
        .unique = size % 3 == 0,
        .one_based = size % 13 == 0,
        .shape = size % 17 ? SHAPE_ANY : (enum board_shape)(size / 17 % 4),
        .queen_mark = size % 19 ? 0 : 'X',
        .json = size % 5 == 0,
        .limit = UINT64_MAX,
    };
    struct checker *checker = checker_run(&request, &nowhere, &error);
    if (checker) {
        bool complete = checker_n(checker) == 4, passed;
        if (complete) {
            checker_expect(checker, (uint32_t[]){1, 3, 0, 2});
            checker_expect(checker, (uint32_t[]){2, 0, 3, 1});
        }
        /* This fails if anything but those two boards was taken for a solution. */
        REQUIRE(checker_finish(checker, complete, &passed, &error));
    } else {
        REQUIRE(error.status == STATUS_USAGE && *error.message);
    }
    checker_free(checker);
    problem_free(&problem);
    return 0;
}
