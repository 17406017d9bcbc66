#include "base/random.h"
#include "board_kit.h"
#include "plain.h"
#include "readers/constraint_file.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_saved(const char *text, int way, int diagonals, struct problem *problem,
                       struct error *error)
{
    struct text saved = text_saved_as(text, way);
    struct scratch scratch = scratch_holding(saved.data, saved.length);
    bool done = read_board_file(scratch.path, diagonals, problem, error);
    fclose(scratch.file);
    text_free(&saved);
    return done;
}

static struct text drawing_of(const struct problem *problem, const char *between)
{
    struct text text = {0};
    text_clear(&text);
    for (int row = 0; row < problem->n; row++)
        for (struct square square = {row, 0}; square.column < problem->n; square.column++)
            text_printf(&text, "%c%s",
                        problem_has_queen(problem, square)    ? 'Q'
                        : problem_is_blocked(problem, square) ? '#'
                                                              : '.',
                        square.column < problem->n - 1 ? between : "\n");
    return text;
}

static void expect_drawing(const char *text, int way, int diagonals, const char *drawing)
{
    struct problem problem;
    struct error error;
    ck_assert_msg(read_saved(text, way, diagonals, &problem, &error), "%s", error.message);
    struct text drawn = drawing_of(&problem, "");
    ck_assert_str_eq(drawn.data, drawing);
    text_free(&drawn);
    problem_free(&problem);
}

#define BLOCKED ".#.\n...\n#..\n"
#define QUEEN "...\n..Q\n...\n"
#define DIAGONALS "n =  3\nnumdiags =  2\ndiags =  [[1, 1], [1, 0]]\n"

static const struct {
    const char *text;
    int diagonals;
    const char *drawing;
} accepted[] = {
    {"letting n = 3\nletting blocks = [[1,2],\n[3,1],\n]", -1, BLOCKED},
    {"language ESSENCE' 1.0\n$ note\nletting blocks be [[1,2],[3,1],[1,2]] $ x\nletting n be 3\n",
     -1, BLOCKED},
    {"####\n# note\n/* a\nb */ LETTING N = 3; letting blocks = {(1,2), (3,1)};\n", -1, BLOCKED},
    {"letting n=3 letting blocks=[[1,2;int(1..2)],[3,1;int(1..2)];int(1..2)]", -1, BLOCKED},
    {"{\"blocks\": [[0, 1], [2, 0],], \"n\": 3}\n", -1, BLOCKED},
    {"{'n': '3', blocks: [[0.0, 1.0], [2, 0]]} // note\n", -1, BLOCKED},
    {"letting n =  3\nletting init =  [[1, 2]]\n", -1, QUEEN},
    {"letting n = 2\nletting blocks = []\n", -1, "..\n..\n"},
    {"letting n = 0\nletting init = []\n", -1, ""},
    {"```json\n{\"n\": 0.3e+01, \"init\": [[1, 2]]}\n```\n", -1, QUEEN},
    {DIAGONALS, 0, "...\n...\n...\n"},
    {DIAGONALS, 1, ".#.\n#..\n...\n"},
    {DIAGONALS, -1, ".#.\n#.#\n...\n"},
    {"# A puzzle\n\n. X .\n.\t.\t.\n\n# . .  \n", -1, BLOCKED},
    {".,.,.\n.,.,q $ given\n.,.,.\n", -1, QUEEN},
    {"# -----\n# A puzzle\n# -----\n.#. $ row-one\n...\n#..\n", -1, BLOCKED},
    {"n = 3 block(1,2). block(3,1).", -1, BLOCKED},
    {"#.\n##\n", -1, "#.\n##\n"},
    {"##\nXQ\n", -1, "##\n#Q\n"},
    {"♛\n", -1, "Q\n"},
    {".❌.\n...\n×..\n", -1, BLOCKED},
    {"3\n.*.\n...\n*..\n0\n", -1, BLOCKED},
    {"***\n**Q\n***\n", -1, QUEEN},
    {"# 四皇后\n* * *\n* * Q\n* * *\n", -1, QUEEN},
    {"  | a b c\n--+------\n1 | * * *\n2 | * * Q\n3 | * * *\n", -1, QUEEN},
    {"num(1..3).\n%* given *% queen(2,3). %*\nblock(1,1).\n*%\n", -1, QUEEN},
    {"0 0 0\n0 0 1\n0 0 0\n", -1, QUEEN},
    {"---\n--Q\n---\n", -1, QUEEN},
    {"row(1..3). col(1..3). queen(2,3).", -1, QUEEN},
};

START_TEST(files_as_people_write_and_save_them)
{
    for (int way = 0; way < SAVE_WAYS; way++)

        expect_drawing(accepted[_i].text, way, accepted[_i].diagonals, accepted[_i].drawing);
}
END_TEST

static const struct {
    const char *text;
    int diagonals;
    const char *words;
} refused[] = {
    {"\n", -1, " is empty"},
    {"letting n = 3\nletting blocks = [[1,1],\n[0,1]]", -1, ":3: square [0, 1] is outside"},
    {"letting init = [[0,3]]\nletting n = 3\n", -1, ":1: square [0, 3] is outside"},
    {"letting init = [[0,-1]]\nletting n = 3\n", -1, "run from 0 to 2"},
    {"letting init = [[0,4294967296]]\nletting n = 3\n", -1, "4294967296 is too large"},
    {"letting init = [[0,1.5]]\nletting n = 3\n", -1, "expected a whole number, found '1.5"},
    {"letting init = [[0,1,2]]\nletting n = 3\n", -1, "expected the end of a pair"},
    {"letting init = [[[[[[[[0,1]]]]]]]]\n", -1, "nested too deeply"},
    {"letting blocks = [[1,1]]\n", -1, ":1: the board size n is missing"},
    {"letting n = 3\n", -1, "is the file cut off?"},
    {"letting n = 3\nletting blocks = [[1,1],\n", -1, ":2: the file is cut off"},
    {"letting n = 3\nletting rooks = []\n", -1, ":2: unknown statement 'rooks'"},
    {"letting n = 3\nletting n = 4\n", -1, ":2: 'n' is given twice"},
    {"letting n = 10000001\nletting init = [oops", -1, ":1: n is 10000001"},
    {"n = 4097\ndiags = []\n", -1, ":1: n is 4097"},
    {"num(1..10000001).\n", -1, "n is 10000001"},
    {"row(1..6). col(1..8).\n", -1, "given as 6, and by 'col' as 8"},
    {"num(1..6).\n#include \"blocks.lp\".\n", -1, ":2: expected a statement"},
    {"\t\t\t\n\tQ\t\t\n\t\t\t\n\t\t\t\n", -1, "blanks or tabs are no squares"},
    {"row(0). row(1). row(2).\n", -1, "count from 1"},
    {"#const n=5. num(1..6).\n", -1, "must be square"},
    {".B.\n...\n...\n", -1, ":1: expected Q (queen), X, # or * (blocked) or . (free), found 'B'"},
    {"B..\n...\n...\n", -1, "found 'B'; if it is a queen, name it with --queen-mark"},
    {"***\n*B*\n***\n", -1, "found 'B'"},
    {"X X X\nX X o\nX X X\n", -1, "found 'o'"},
    {". 2 .\n. . .\n. . .\n", -1, "found '2'"},
    {"0 1 0\n0 0 0\n0 1 0\n", -1, "found '1'"},
    {"Q . .\n. . 1\n. . .\n", -1, "found '1'"},
    {"...\n...\n...\n1\n", -1, ":4: "},
    {"n = 3\nblocks = [[1,1]]\n", -1, ":2: write 'letting blocks'"},
    {"{\"n\": 3, \"blocks\": []} []", -1, "expected the end of the file"},
    {"n = 3\nnumdiags = 2\ndiags = [[1,1]]\n", -1, ":2: numdiags is 2"},
    {"n = 3\nnumdiags = 1\ndiags = [[5,1]]\n", 0, ":3: diagonal [5, 1] is outside"},
    {"n = 3\nnumdiags = 1\ndiags = [[1,2]]\n", -1, "must be 0 or 1"},
    {DIAGONALS, 3, "--diagonals is 3"},
    {BLOCKED, 0, "--diagonals needs"},
    {"letting n = 3\nletting init = []\n", 1, "--diagonals needs"},
    {"...\n..\n...\n", -1, ":2: the width of this row is 2"},
    {"...\n...\n", -1, "cut off after 2 of its 3 rows"},
    {"..\n..\n..\n", -1, ":3: one row too many"},
    {"Q.K\n...\n...\n", -1, ":1: expected Q (queen)"},
    {"...\n#.K\n...\n", -1, ":2: expected Q (queen)"},
};

START_TEST(refusals_name_line_and_cause)
{
    struct problem problem;
    struct error error;
    ck_assert(!read_saved(refused[_i].text, 0, refused[_i].diagonals, &problem, &error));
    ck_assert_int_eq(error.status, STATUS_USAGE);
    ASSERT_CONTAINS(error.message, "/dev/fd/");
    ASSERT_CONTAINS(error.message, refused[_i].words);
    ck_assert(!problem_is_constrained(&problem));
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused)
{
    static const char *const whole[] = {"letting n = 12\nletting blocks = [[1,2],\n[10,11],\n]",
                                        "{\"n\": 3, \"blocks\": [[0, 1]]}",
                                        "n = 3\nnumdiags = 1\ndiags = [[1, 1]]"};
    char *text = alloc_string(whole[_i]);
    struct problem problem;
    struct error error;
    for (size_t length = strlen(text); length--;) {
        text[length] = '\0';
        ck_assert_msg(!read_saved(text, 0, -1, &problem, &error), "accepted '%s'", text);
    }
    free(text);
}
END_TEST

START_TEST(missing_and_oversized_files)
{
    struct problem problem;
    struct error error;
    ck_assert(!read_board_file("no/such.param", -1, &problem, &error));
    ck_assert_int_eq(error.status, STATUS_USAGE);
    ASSERT_CONTAINS(error.message, "cannot read no/such.param");

    struct scratch scratch = scratch_holding("", 0);
    ck_assert_int_eq(ftruncate(scratch.output.fd, (512 << 20) + 1), 0);
    ck_assert(!read_board_file(scratch.path, -1, &problem, &error));
    ASSERT_CONTAINS(error.message, "limit of 512 MiB");
    fclose(scratch.file);

    char row[PROBLEM_MAX_CONSTRAINED_N + 2] = {0};
    memset(row, '.', sizeof row - 1);
    ck_assert(!read_saved(row, 0, -1, &problem, &error));
    ASSERT_CONTAINS(error.message, "limit of 4096");
}
END_TEST

START_TEST(random_boards_come_back_from_every_format)
{
    uint64_t seed = (uint64_t)_i;
    struct problem problem = {.n = 1 + (int)random_below(&seed, _i % 2 ? 70 : 4)};
    struct text blocks[2] = {{0}}, file = {0};
    for (uint64_t left = 1 + random_below(&seed, 4 * (uint64_t)problem.n); left; left--) {
        struct square square = {(int)random_below(&seed, (uint64_t)problem.n),
                                (int)random_below(&seed, (uint64_t)problem.n)};
        problem_block(&problem, square);
        for (int base = 0; base < 2; base++)
            text_printf(&blocks[base], "[%d, %d],\n", square.row + base, square.column + base);
    }
    struct text drawing = drawing_of(&problem, ""), spaced = drawing_of(&problem, " ");
    int way = (int)random_below(&seed, SAVE_WAYS);
    expect_drawing(drawing.data, way, -1, drawing.data);
    expect_drawing(spaced.data, way, -1, drawing.data);
    text_printf(&file, "letting n = %d\nletting blocks = [%s]\n", problem.n, blocks[1].data);
    expect_drawing(file.data, way, -1, drawing.data);
    text_clear(&file);
    text_printf(&file, "{\"n\": %d, \"blocks\": [%s]}\n", problem.n, blocks[0].data);
    expect_drawing(file.data, way, -1, drawing.data);
    struct text *texts[] = {&blocks[0], &blocks[1], &file, &drawing, &spaced};
    for (size_t i = 0; i < LENGTH_OF(texts); i++)
        text_free(texts[i]);
    problem_free(&problem);
}
END_TEST

START_TEST(squares_on_the_command_line)
{
    static const char *const same[] = {"3,1", " (3, 1) ", "b4", "B4"};
    static const char *const bad[] = {"",     "3",  "3,", "3,1,2", "b",     "4b",          "8,0",
                                      "-1,0", "i1", "a0", "a9",    "1.5,2", "4294967297,0"};
    struct square square;
    struct error error;
    for (size_t i = 0; i < LENGTH_OF(same); i++)
        ck_assert(square_parse(same[i], false, 8, &square, &error) && square.row == 3 &&
                  square.column == 1);
    for (size_t i = 0; i < LENGTH_OF(bad); i++)
        ck_assert(!square_parse(bad[i], false, 8, &square, &error) && error.status == STATUS_USAGE);
    ck_assert(square_parse("8,1", true, 8, &square, &error) && square.row == 7 && !square.column);
    ck_assert(square_parse("b4", true, 8, &square, &error) && square.row == 3);
    ck_assert(square_parse("aa1", false, 27, &square, &error) && square.column == 26);
    ck_assert(!square_parse("0,1", true, 8, &square, &error));
    ASSERT_CONTAINS(error.message, "from 1 to 8");
}
END_TEST

static bool read_shared(const char *name, int diagonals, struct problem *problem)
{
    struct text path = {0};
    FILE *file = shared_data_open(name, &path);
    if (!file)
        return false;
    fclose(file);
    struct error error;
    ck_assert_msg(read_board_file(path.data, diagonals, problem, &error), "%s", error.message);
    text_free(&path);
    return true;
}

START_TEST(published_files_give_their_counts)
{
    enum { FILE_NAME, SIZE = 2, PARAMETERS, COUNT = 6, FIELDS, PLAIN_MAX_N = 12 };
    struct text path = {0};
    FILE *table = shared_data_open("expected.tsv", &path);
    if (!table)
        return;
    int counted = 0;
    for (char line[400]; fgets(line, sizeof line, table);) {
        char *field[FIELDS];
        for (int i = 0; i < FIELDS; i++)
            field[i] = strtok(i ? NULL : line, "\t");
        if (strcmp(field[FILE_NAME], "file") == 0)
            continue;
        int diagonals =
            *field[PARAMETERS] == 'd' ? (int)strtol(field[PARAMETERS] + 2, NULL, 10) : -1;
        struct problem problem = {0};
        ck_assert(read_shared(field[FILE_NAME], diagonals, &problem));
        ck_assert_int_eq(problem.n, strtol(field[SIZE], NULL, 10));
        if (problem.n <= PLAIN_MAX_N || (problem.queens && problem.n <= 45)) {
            ck_assert_uint_eq(plain_solve(&problem, NULL, NULL), strtoull(field[COUNT], NULL, 10));
            counted++;
        }
        problem_free(&problem);
    }
    ck_assert_int_gt(counted, 0);
    fclose(table);
    text_free(&path);
}
END_TEST

static const struct {
    const char *name;
    int diagonals;
    const char *solutions;
} oriented[] = {
    {"csplib/blocked/block-10-50-1.param", -1, "0 5 8 4 9 7 3 1 6 2\n3 8 6 2 0 5 1 4 9 7\n"},
    {"csplib/diagonals/diag-10-4-1.param", 6, "3 6 9 2 8 1 4 7 5 0\n7 4 1 8 2 9 6 3 5 0\n"},
    {"completion/nauck-1850.param", -1, "2 5 7 1 3 0 6 4\n5 2 6 1 3 7 0 4\n"},
};

START_TEST(solutions_come_out_the_right_way_round)
{
    struct problem problem;
    if (!read_shared(oriented[_i].name, oriented[_i].diagonals, &problem))
        return;
    struct board_list list = board_list_of(&problem);
    struct text text = board_list_text(&list, (struct style){0}, 1);
    ck_assert_str_eq(text.data, oriented[_i].solutions);
    text_free(&text);
    free(list.columns);
    problem_free(&problem);
}
END_TEST

START_TEST(pycsp3_and_csplib_hold_the_same_board)
{
    struct problem json, param = {0};
    if (!read_shared("pycsp3/28-1449787798.json", -1, &json))
        return;
    ck_assert(read_shared("csplib/blocked/blockedqueens.28.1449787798.param", -1, &param));
    struct text first = drawing_of(&json, ""), second = drawing_of(&param, "");
    ck_assert_str_eq(first.data, second.data);
    text_free(&first);
    text_free(&second);
    problem_free(&json);
    problem_free(&param);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, files_as_people_write_and_save_them, 0, LENGTH_OF(accepted));
    tcase_add_loop_test(tests, refusals_name_line_and_cause, 0, LENGTH_OF(refused));
    tcase_add_loop_test(tests, a_file_cut_anywhere_is_refused, 0, 3);
    tcase_add_test(tests, missing_and_oversized_files);
    tcase_add_loop_test(tests, random_boards_come_back_from_every_format, 0, 60);
    tcase_add_test(tests, squares_on_the_command_line);
    tcase_add_test(tests, published_files_give_their_counts);
    tcase_add_loop_test(tests, solutions_come_out_the_right_way_round, 0, LENGTH_OF(oriented));
    tcase_add_test(tests, pycsp3_and_csplib_hold_the_same_board);
}
