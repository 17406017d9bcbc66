/* Reads any bytes as a board file, and as a square on the command line. */
#include "formats/constraint_text.h"
#include "input_file.h"
#include "readers/constraint_file.h"

#include <string.h>

static void survives_a_round_trip(const struct problem *problem)
{
    struct problem copy = {.n = problem->n};
    struct text sent = {0}, again = {0};
    problem_write_constraints(problem, &sent);
    REQUIRE(problem_read_constraints(&copy, sent.data));
    problem_write_constraints(&copy, &again);
    REQUIRE(strcmp(sent.data, again.data) == 0);
    text_free(&sent);
    text_free(&again);
    problem_free(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { QUICK_N = 100, SIZE = 30 };
    struct problem problem;
    struct error error;
    int diagonals = size % 5 ? -1 : (int)(size % 3);
    char *text = constraint_file_load(input_file(data, size), &error);
    if (text && constraint_file_parse("input", text, diagonals, 0, &problem, &error)) {
        REQUIRE(problem.n >= 0 && problem.n <= BOARD_MAX_N);
        if (problem.n <= QUICK_N)
            survives_a_round_trip(&problem);
        problem_free(&problem);
    } else {
        REQUIRE(error.status == STATUS_USAGE && *error.message);
    }
    free(text);

    struct text argument = {0};
    struct square square;
    text_add(&argument, data, size);
    if (square_parse(argument.data, size % 2, SIZE, &square, &error))
        REQUIRE(square.row >= 0 && square.row < SIZE && square.column >= 0 && square.column < SIZE);
    text_free(&argument);
    return 0;
}
