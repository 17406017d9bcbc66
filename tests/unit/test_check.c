#include "base/random.h"
#include "board_kit.h"
#include "check/check.h"
#include "problem/construct.h"
#include "problem/symmetry.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

static const enum format text_formats[] = {FORMAT_COLUMNS, FORMAT_BOARD,     FORMAT_JSON,
                                           FORMAT_CSV,     FORMAT_ALGEBRAIC, FORMAT_TUTORIAL};

/* Asserts the status, and that the report or the error has `words`. With `all`, as --complete. */
static void expect(struct check_request request, struct text input, const struct board_list *all,
                   enum status status, const char *words)
{
    struct scratch in = scratch_holding(input.data, input.length), out = scratch_holding("", 0);
    request.path = in.path;
    request.limit = UINT64_MAX;
    struct error error = {0};
    struct checker *checker = checker_run(&request, &out.output, &error);
    for (size_t i = 0; checker && all && i < all->count; i++)
        if (!request.unique || board_is_smallest_of_class(all->n, board_list_at(all, i)))
            checker_expect(checker, board_list_at(all, i));
    bool passed;
    if (checker && checker_finish(checker, all, &passed, &error))
        error.status = passed ? STATUS_OK : STATUS_CHECK_FAILED;
    checker_free(checker);
    fclose(in.file);
    struct text report = scratch_close(&out);
    text_puts(&report, error.message);
    ck_assert_msg(error.status == status && strstr(report.data, words),
                  "'%.300s' gave status %d and '%.900s', not %d and '%s'", input.data, error.status,
                  report.data, status, words);
    text_free(&report);
}

static struct text borrowed(const char *string)
{
    return (struct text){.data = (char *)string, .length = strlen(string)};
}

static const struct check_request any_size = {.n = -1};

#define FIRST_DRAWN ".Q..\n...Q\nQ...\n..Q.\n"
#define SECOND_DRAWN "..Q.\nQ...\n...Q\n.Q..\n"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): drawings are joined on purpose
static const char *const both_solutions_of_four[] = {
    "[2, 4, 1, 3]\n[3, 1, 4, 2]",
    "[[1,3,0,2],[2,0,3,1]]",
    "[[1 3 0 2]\n [2 0 3 1]]\n",
    "[\n [\n  1,\n  3,\n  0,\n  2\n ],\n [2, 0,\n  3, 1]\n]\n",
    "(1, 3, 0, 2)\n{2, 0, 3, 1}\n",
    "\n\t1\t3\t0\t2 \n\n\n2;0;3;1;\n",
    "sep=,\n\"1\",\"3\",\"0\",\"2\"\n,,,\n2.0,0.0,3.0,1.0\n",
    "Four queens, by A. Student\n=========\n1 3 0 2\n2 0 3 1\nFound 2 solutions in 0.01 s\n",
    "N = 4\nSolution 1: 1 3 0 2\nSolution 2: [2, 0, 3, 1]\nTotal: 2\nTime: 12:00:01\n",
    "Lösung 1\n1 3 0 2\nLösung 2\n2 0 3 1\n",
    "1. 1 3 0 2\n2) 2 0 3 1\n",
    "1.000e+00 3.000e+00 0.000e+00 2.000e+00\n0.2E+1 0 30e-1 1\n",
    "1: 1 3 0 2\n2: 2 0 3 1\n",
    "1-3-0-2\n2 -> 0 -> 3 -> 1\n",
    "S = [2 4 1 3;\n     3 1 4 2];\n",
    "[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]\n[0 0 1 0; 1 0 0 0; 0 0 0 1; 0 1 0 0]\n",
    "[[(0, 1), (1, 3), (2, 0), (3, 2)], [(0, 2), (1, 0), (2, 3), (3, 1)]]\n",
    "[[0, 1], [1, 3], [2, 0], [3, 2]]\n[[0, 2], [1, 0], [2, 3], [3, 1]]\n",
    "L\366sung 1\n1 3 0 2\nL\366sung 2\n2 0 3 1\n",
    "\265\3321\270\366\275\342\n" FIRST_DRAWN "\265\3322\270\366\275\342\n" SECOND_DRAWN,
    "- [1, 3, 0, 2]\n- 2 0 3 1\n",
    "# by hand\n1 3 0 2 # first\n// the other\n2 0 3 1\n",
    "q1,q2,q3,q4\n2,4,1,3\n3,1,4,2\n",
    "id,r0,r1,r2,r3\n1,1,3,0,2\n2,2,0,3,1\n",
    "| A | B | C | D |\n|---|---|---|---|\n| 1 | 3 | 0 | 2 |\n| 2 | 0 | 3 | 1 |\n",
    "{\"n\": 4, \"solutions\": [[1,3,0,2],[2,0,3,1]], \"count\": 2}",
    "{\n \"n\": 4,\n \"boards\": [\n  [1,3,0,2],\n  [2,0,3,1]\n ],\n \"count\": 2\n}\n",
    "2413\nSolution 2: 3142\n",
    "[(0, 1), (1, 3), (2, 0), (3, 2)]\n(3,1) (2,3) (1,0) (0,2)\n",
    "A3 B1 C4 D2\nQa2, Qb4, Qc1, Qd3\n",
    "１，３，０，２\n2\302\2400 3 1\n\032",
    FIRST_DRAWN SECOND_DRAWN,
    ".Q..\n\n...Q\nQ...\n..Q.\n"
    "-------\n" SECOND_DRAWN,
    "Board #1\n- Q - -\n- - - Q\nQ - - -\n- - Q -\nBoard #2\n0 0 Q 0\nQ 0 0 0\n0 0 0 Q\n0 Q 0 0\n",
    "· \x1b[1;31m♛\x1b[0m · ·\n· · · ♛\n♛ · · ·\n· · ♛ ·\n\n" SECOND_DRAWN,
    "[['.Q..', '...Q', 'Q...', '..Q.'], \n['. . Q .', 'Q . . .', '. . . Q', '. Q . .']]",
    "[[['.','Q','.','.'],['.','.','.','Q'],['Q','.','.','.'],['.','.','Q','.']]]\n" SECOND_DRAWN,
    "[\n [\n \".Q..\",\n \"...Q\",\n \"Q...\",\n \"..Q.\"\n ]\n]\n..Q. Q... ...Q .Q..\n",
    "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n[[0,0,1,0],[1,0,0,0],[0,0,0,1],[0,1,0,0]]\n",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

START_TEST(lists_as_people_write_them)
{
    struct board_list all = board_list_of(&(struct problem){.n = 4});
    expect(any_size, borrowed(both_solutions_of_four[_i]), &all, STATUS_OK, "2 boards of size 4");
    free(all.columns);
}
END_TEST

static const struct {
    int n;
    enum status status;
    const char *input, *words;
} verdicts[] = {
    {-1, 0, "1 3 0 2", "OK: 1 board of size 4"},
    {3, 0, "", "OK: 0 boards of size 3"},
    {3, 0, "no solution\n", "OK: 0 boards"},
    {3, 0, "[]\n", "OK: 0 boards"},
    {-1, 0, "[[]]\n", "OK: 1 board of size 0"},
    {-1, 0, "My list\n1 3 0 2\n", "skipped 1 line of text, from line 1"},
    {-1, 1, "0 1 2 3",
     "line 1: board 1 is invalid: the queens at (row 0, column 0) and (row 1, "
     "column 1) attack each other along a diagonal"},
    {-1, 1, "1 3 0 4 2", "(row 0, column 1) and (row 3, column 4)"},
    {-1, 1, "2 4 1 3\n2 4 2 3",
     "(row 1, column 2) and (row 3, column 2) attack each other along a column"},
    {-1, 1, "b1 d1 a3 c4", "b1 and d1 attack each other along a row"},
    {-1, 1, "a1 a2 a3 a4", "a1 and a2 attack"},
    {-1, 1, "b1 d2 a3 c5", "c5 is outside the 4x4 board"},
    {-1, 1, "0 0 0 0", "along a column"},
    {-1, 1, "1 3 0 2\n\n1 3 0 2\n", "line 3: board 2 repeats the board on line 1"},
    {-1, 0, "1 3 0 2\n" FIRST_DRAWN, "OK: 1 board of size 4"},
    {-1, 1, "1 3 0\n1 3 0 2\n", "line 1: board 1 is invalid: it has 3 queens, not 4\nFAILED"},
    {-1, 1, "2 4 1 3\n1 3 0 2\n2 0 3 1\n",
     "line 1: board 1 is invalid: the queen at (row 1, column 4)"},
    {-1, 1, "1 3 -1 2", "(row 2, column -1) is outside"},
    {-1, 1, "1 3 0 4294967298", "huge number"},
    {5, 1, "1 3 0 2", "it has 4 queens, not 5"},
    {-1, 1, ".Q..\n...Q\nQ...\n\n" SECOND_DRAWN,
     "it has 3 rows, not 4\nFAILED: 2 boards of size 4, 1 invalid"},
    {-1, 1, ".Q..\n....\nQ...\n..Q.\n", "the row on line 2 has no queen"},
    {-1, 1, "****\n***Q\nQ***\n**Q*\n", "the row on line 1 has no queen"},
    {-1, 1, ".Q..\nQ..Q\nQ...\n..Q.\n", "2 queens attack each other along the row on line 2"},
    {-1, 1, ".Q..\n...Q.\nQ...\n..Q.\n", "row on line 2 is 5, not 4"},
    {-1, 1, "[[\".Q..\",\"...Q\"],[\"Q...\",\"..Q.\"]]", "it has 2 rows"},
    {-1, 1, "[[1,3,0,2],[]]", "it has 0 queens"},
    {-1, 1, "[\n[1,3,0,2],\n", "line 1: a '[' is never closed"},
    {-1, 1, "no solution\n1 3 0 2\n", "line 1: this says that there is no solution"},
    {-1, 1, "1 3 0 2\nSegmentation fault\n", "line 2: 'Segmentation fault' is not a board"},
    {-1, 1, "Solution 1: 1 3 0 2\nSolution 2: 2\n", "'Solution 2: 2' is not a board"},
    {-1, 1, "Solution 1: 1 3 0 2\nSolution 2: None\n", "line 2: 'Solution 2: None'"},
    {-1, 2, "1 3 x 2", "line 1: '1 3 x 2' is not a board"},
    {-1, 2, "", "gives no size"},
    {-1, 2, "no solution\n", "gives no size"},
    {4, 2, "hello there\n", ":1: found text, but no board"},
    {4, 2, "<svg width=\"1\">\n", "is SVG"},
    {-1, 0, "123456789: 1 3 0 2\n", "OK: 1 board of size 4"},
    {-1, 0, "0-2-4-1-3\n0-3-1-4-2\n1-3-0-2-4\n", "OK: 3 boards of size 5"},
    {-1, 1, "2-4-1-3\n3-1-4\n", "line 2: "},
    {-1, 1, "q1,q2,q3,q4,fen\n0,1,2,3,1Q2/3Q/Q3/2Q1\n", "line 2: board 1 is invalid"},
    {-1, 1, "id,name,q1,q2,q3,q4\n1,Bo,1,3,0,2\n2,Ann Lee,,,,\n", "line 3: "},
    {-1, 1, "[[1,3,0,2],[NaN,NaN,NaN,NaN]]\n", "it has 0 queens"},
    {-1, 1, "[(1, 3, 0, 2), (0.5, 1.5, 2.5, 3.5)]\n", "it has 0 queens"},
    {8, 2, "Error: file does not exist\n", "found text, but no board"},
    {-1, 1, "1 3 0 2\nError at row 3, column 2\n", "line 2: "},
    {-1, 1, "1 3 0 2\nerror: 0\n2 0 3 1\nerror: 1\n", "line 4: "},
};

START_TEST(verdicts_name_their_cause)
{
    expect((struct check_request){.n = verdicts[_i].n}, borrowed(verdicts[_i].input), NULL,
           verdicts[_i].status, verdicts[_i].words);
}
END_TEST

static const char *const broken_boards[] = {
    "2 0 3",         "2",           "2 0 3 1 4",       "2 O 3 1",
    "2 zero 3 1",    "2 0 3 l",     "2 0 NaN NaN",     "NaN NaN 3 1",
    "2 ? 3 1",       "2-0-3-3",     "2x0x3x2",         "2 0.5 3 1",
    "2 0 3 1 x",     "c1 a2 d3 b",  "c1 a2 d3 four",   "..Q?",
    "...",           "[2, 0, 3",    "2 0: 3 1",        "board 2 0 3 3",
    "# 2 0 3 3",     "2 0 3 1 5.",  "2→0→3→0",         "7.",
    "2 0 3 1.5e+00", "[2,0,3,1] 5", "[2,0,3,1], [two",
};

START_TEST(a_broken_board_is_never_passed_over)
{
    static const char *const places[][2] = {
        {"", "\n1 3 0 2\n"}, {"1 3 0 2\n", "\n2 0 3 1\n"}, {"1 3 0 2\n", ""}};
    for (size_t i = 0; i < LENGTH_OF(places); i++) {
        struct text input = {0};
        text_printf(&input, "%s%s%s", places[i][0], broken_boards[_i], places[i][1]);
        expect((struct check_request){.n = 4}, input, NULL, STATUS_CHECK_FAILED,
               i ? "line 2:" : "line 1:");
        text_free(&input);
    }
}
END_TEST

START_TEST(every_text_format_comes_back_however_it_is_saved)
{
    for (int n = 0; n <= 9; n++) {
        struct board_list all = board_list_of(&(struct problem){.n = n});
        struct check_request request = {.n = n && all.count ? -1 : n};
        for (int way = 0; way < SAVE_WAYS; way++) {
            struct text text = board_list_text(&all, (struct style){text_formats[_i], way % 2}, 50);
            struct text saved = text_saved_as(text.data, way);
            expect(request, saved, &all, STATUS_OK, "none missing");
            text_free(&saved);
            text_free(&text);
        }
        free(all.columns);
    }
}
END_TEST

START_TEST(large_boards_come_back)
{
    int n = MIN(format_max_n(text_formats[_i]), _i == 0 || _i == 3 ? 300000 : 1000);
    uint32_t *columns = alloc_zeroed((size_t)n, sizeof *columns);
    construct_solution(n, columns);
    struct board_list list = {.n = n};
    board_list_add(&list, columns);
    board_list_add(&list, columns);
    struct text text = board_list_text(&list, (struct style){text_formats[_i], true}, 1),
                words = {0};
    text_printf(&words, "FAILED: 2 boards of size %d, 1 repeated", n);
    expect(any_size, text, NULL, STATUS_CHECK_FAILED, words.data);
    text_free(&words);
    text_free(&text);
    free(list.columns);
    free(columns);
}
END_TEST

START_TEST(random_lists_get_the_counts_of_a_plain_tally)
{
    uint64_t seed = (uint64_t)_i;
    int n = 5 + _i % 4;
    struct board_list all = board_list_of(&(struct problem){.n = n}), list = {.n = n};
    bool seen[92] = {false};
    size_t invalid = 0, repeated = 0, missing = all.count;
    while (!invalid || !repeated) {
        uint32_t columns[8];
        shuffle_columns(&seed, n, columns);
        size_t pick = random_below(&seed, all.count - 1);
        bool spoil = !random_below(&seed, 8) && !queens_are_peaceful(n, columns);
        board_list_add(&list, spoil ? columns : board_list_at(&all, pick));
        invalid += spoil;
        repeated += !spoil && seen[pick];
        missing -= !spoil && !seen[pick];
        seen[pick] |= !spoil;
    }
    struct style style = {text_formats[random_below(&seed, 6)], random_below(&seed, 2)};
    struct text text = board_list_text(&list, style, 1), words = {0};
    text_printf(&words, "%zu boards of size %d, %zu invalid, %zu repeated, %zu missing of %zu",
                list.count, n, invalid, repeated, missing, all.count);
    expect(any_size, text, &all, STATUS_CHECK_FAILED, words.data);
    text_free(&words);
    text_free(&text);
    free(list.columns);
    free(all.columns);
}
END_TEST

START_TEST(any_changed_character_of_a_board_is_noticed)
{
    struct board_list all = board_list_of(&(struct problem){.n = 6});
    struct text text = board_list_text(&all, (struct style){text_formats[_i], false}, 1);
    bool numbered = text_formats[_i] == FORMAT_TUTORIAL;
    char *at = text_formats[_i] == FORMAT_CSV ? strchr(text.data, '\n') : text.data;
    for (; (at = strpbrk(at, numbered ? "Q*" : "012345abcdefQ.")); at++) {
        char original = *at;
        for (const char *other = "17zQ?"; *other; other++) {
            *at = *other;
            if (*at != original)
                expect(any_size, text, NULL, STATUS_CHECK_FAILED, "line ");
        }
        *at = original;
    }
    text_free(&text);
    free(all.columns);
}
END_TEST

START_TEST(missing_boards_and_classes)
{
    struct board_list all = board_list_of(&(struct problem){.n = 5});
    struct check_request unique = {.n = -1, .unique = true};
    expect(any_size, borrowed("1 3 5 2 4"), &all, 1, "missing: 1 4 2 5 3\nmissing: 2 4 1 3 5\n");
    expect(any_size, borrowed("1 3 5 2 4"), &all, 1, "missing: 4 more\n");
    expect(unique, borrowed("4 2 0 3 1\n3 0 2 4 1"), &all, 0, "none missing");
    expect(unique, borrowed("4 2 0 3 1"), &all, 1, "missing: 1 4 2 0 3\n");
    expect(unique, borrowed("4 2 0 3 1\n0 2 4 1 3"), NULL, 1, "line 1, up to rotation");
    all.count = 1;
    expect(any_size, borrowed("4 2 0 3 1"), &all, STATUS_SYSTEM, "internal error");
    free(all.columns);
}
END_TEST

START_TEST(constraints_and_a_given_base)
{
    struct problem problem = {.n = 4};
    struct check_request request = {.n = 4, .constraints = &problem};
    problem_add_queen(&problem, (struct square){0, 1});
    expect(request, borrowed("1 3 0 2"), NULL, 0, "OK");
    expect(request, borrowed("2 0 3 1"), NULL, 1, "lacks the given queen at (row 0, column 1)");
    problem_block(&problem, (struct square){1, 3});
    expect(request, borrowed("b1 d2 a3 c4"), NULL, 1, "on the blocked square d2");

    expect((struct check_request){.n = -1, .one_based = true}, borrowed("1 3 0 2"), NULL, 1,
           "columns run from 1 to 4");
    problem_free(&problem);
}
END_TEST

START_TEST(input_that_cannot_be_read)
{
    expect(any_size, (struct text){.data = "1 3 0 2\n\0\0\0", .length = 11}, NULL, 2, "not text");
    expect(any_size, (struct text){.data = "1\0 \0003\0", .length = 6}, NULL, 2,
           "iconv -f UTF-16LE");
    expect(any_size,
           borrowed("\xff\xfe"
                    "1"),
           NULL, 2, "middle of a UTF-16 character");
    struct text huge = {0};
    for (int i = 0; i <= BOARD_MAX_N; i++)
        text_add(&huge, "7 ", 2);
    expect(any_size, huge, NULL, 2, "limit of N=10000000");
    text_free(&huge);
    struct error error;
    ck_assert(!checker_run(&(struct check_request){.path = "/", .n = 4}, NULL, &error));
    ck_assert_int_eq(error.status, STATUS_USAGE);
}
END_TEST

void add_tests(TCase *tests)
{
    int formats = LENGTH_OF(text_formats);
    tcase_add_loop_test(tests, lists_as_people_write_them, 0, LENGTH_OF(both_solutions_of_four));
    tcase_add_loop_test(tests, verdicts_name_their_cause, 0, LENGTH_OF(verdicts));
    tcase_add_loop_test(tests, a_broken_board_is_never_passed_over, 0, LENGTH_OF(broken_boards));
    tcase_add_loop_test(tests, every_text_format_comes_back_however_it_is_saved, 0, formats);
    tcase_add_loop_test(tests, large_boards_come_back, 0, formats);
    tcase_add_loop_test(tests, random_lists_get_the_counts_of_a_plain_tally, 0, 100);
    tcase_add_loop_test(tests, any_changed_character_of_a_board_is_noticed, 0, formats);
    tcase_add_test(tests, missing_boards_and_classes);
    tcase_add_test(tests, constraints_and_a_given_base);
    tcase_add_test(tests, input_that_cannot_be_read);
}
