#include "board_kit.h"
#include "problem/construct.h"
#include "system/alloc.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct text listed(int n, struct style style, size_t run)
{
    struct board_list list = board_list_of(&(struct problem){.n = n});
    struct text text = board_list_text(&list, style, run);
    free(list.columns);
    return text;
}

static const struct {
    int n;
    struct style style;
    const char *text;
} samples[] = {
    {4, {FORMAT_COLUMNS, false}, "1 3 0 2\n2 0 3 1\n"},
    {4, {FORMAT_COLUMNS, true}, "2 4 1 3\n3 1 4 2\n"},
    {4, {FORMAT_BOARD, false}, ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n"},
    {4,
     {FORMAT_JSON, false},
     "[\n[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],\n[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]\n]\n"},
    {4, {FORMAT_CSV, false}, "row0,row1,row2,row3\n1,3,0,2\n2,0,3,1\n"},
    {4, {FORMAT_CSV, true}, "row1,row2,row3,row4\n2,4,1,3\n3,1,4,2\n"},
    {4, {FORMAT_ALGEBRAIC, false}, "b1 d2 a3 c4\nc1 a2 d3 b4\n"},
    {4, {FORMAT_ALGEBRAIC, true}, "b1 d2 a3 c4\nc1 a2 d3 b4\n"},
    {1, {FORMAT_TUTORIAL, false}, "第1个解\nQ      \n\n\n\n"},
    {0, {FORMAT_COLUMNS, false}, "\n"},
    {0, {FORMAT_BOARD, false}, ""},
    {0, {FORMAT_JSON, false}, "[\n[]\n]\n"},
    {0, {FORMAT_CSV, false}, "\n\n"},
    {0, {FORMAT_ALGEBRAIC, false}, "\n"},
    {0, {FORMAT_TUTORIAL, false}, "第1个解\n\n\n"},
    {2, {FORMAT_COLUMNS, false}, ""},
    {2, {FORMAT_BOARD, false}, ""},
    {2, {FORMAT_JSON, false}, "[]\n"},
    {2, {FORMAT_CSV, false}, "row0,row1\n"},
    {2, {FORMAT_ALGEBRAIC, false}, ""},
    {2, {FORMAT_TUTORIAL, false}, ""},
};

START_TEST(small_lists_byte_for_byte)
{
    struct text text = listed(samples[_i].n, samples[_i].style, 1);
    ck_assert_str_eq(text.data, samples[_i].text);
    text_free(&text);
}
END_TEST

START_TEST(the_tutorial_layout_for_eight_queens)
{
    struct board_list list = board_list_of(&(struct problem){.n = 8});
    struct text text = board_list_text(&list, (struct style){FORMAT_TUTORIAL, false}, 7);
    struct text expected = {0};
    for (size_t i = 0; i < list.count; i++) {
        text_printf(&expected, "第%zu个解\n", i + 1);
        for (uint32_t cell = 0; cell < 64; cell++)
            text_printf(&expected, "%c     %s",
                        board_list_at(&list, i)[cell / 8] == cell % 8 ? 'Q' : '*',
                        cell % 8 == 7 ? " \n\n" : "");
        text_puts(&expected, "\n\n");
    }
    ck_assert_uint_eq(text.length, 38815);
    ck_assert(expected.data && strcmp(text.data, expected.data) == 0);
    text_free(&text);
    text_free(&expected);
    free(list.columns);
}
END_TEST

START_TEST(the_length_of_runs_changes_nothing)
{
    struct style style = {(enum format)_i, false};
    int n = _i == FORMAT_SVG ? 10 : 11;
    struct text singly = listed(n, style, 1);
    for (size_t run = 3; run < 10000; run *= 9) {
        struct text text = listed(n, style, run);
        ck_assert(strcmp(text.data, singly.data) == 0);
        text_free(&text);
    }
    text_free(&singly);
}
END_TEST

START_TEST(numbers_agree_with_printf_where_digits_are_added)
{
    static const int sizes[] = {9,   10,   11,   99,    100,   101,   998,
                                999, 1000, 1001, 10000, 10001, 100000};
    uint64_t seed = 2;
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        struct board_list list = {sizes[i], 1, 0, alloc_zeroed((size_t)sizes[i], sizeof(uint32_t))};
        shuffle_columns(&seed, list.n, list.columns);
        struct text text = board_list_text(&list, (struct style){FORMAT_COLUMNS, _i}, 1);
        struct text expected = {0};
        text_clear(&expected);
        for (int row = 0; row < list.n; row++)
            text_printf(&expected, "%d%c", (int)list.columns[row] + _i,
                        row < list.n - 1 ? ' ' : '\n');
        ck_assert_msg(strcmp(text.data, expected.data) == 0, "N=%d", list.n);
        text_free(&text);
        text_free(&expected);
        free(list.columns);
    }
}
END_TEST

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0, length = strlen(part);
    for (; *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}

START_TEST(a_sheet_draws_every_queen)
{
    struct board_list list = board_list_of(&(struct problem){.n = _i});
    struct text svg = board_list_text(&list, (struct style){FORMAT_SVG, false}, 5);
    ck_assert_uint_eq(occurrences(svg.data, "\"#board\""), list.count);
    ck_assert_uint_eq(occurrences(svg.data, "\"#queen\""), list.count * (size_t)_i);
    ck_assert_uint_eq(occurrences(svg.data, "<g "), occurrences(svg.data, "</g>"));
    ck_assert_str_eq(svg.data + svg.length - strlen("</svg>\n"), "</svg>\n");
    if (_i == 4)
        ASSERT_CONTAINS(svg.data,
                        "x=\"1\" y=\"0\"/>\n<use xlink:href=\"#queen\" x=\"3\" y=\"1\"/>");
    text_free(&svg);
    free(list.columns);
}
END_TEST

START_TEST(a_sheet_past_its_limit_is_refused_with_nothing_written)
{
    struct style style = {FORMAT_SVG, false};
    struct scratch scratch = scratch_holding("", 0);
    struct formatter *formatter = formatter_new(style, 1);
    struct board_writer *writer = board_writer_new(style, 1, &scratch.output);
    char bytes[100 + FORMATTER_SLACK];
    formatter_write(formatter, (uint32_t[]){0}, bytes);
    struct error error;
    int accepted = 0;
    while (accepted < 2000 && board_writer_put(writer, bytes, 1, &error))
        accepted++;
    ck_assert_int_eq(accepted, 1000);
    ck_assert_int_eq(error.status, STATUS_USAGE);
    ASSERT_CONTAINS(error.message, "at most 1000 boards");
    board_writer_free(writer);
    formatter_free(formatter);
    struct text text = scratch_close(&scratch);
    ck_assert_uint_eq(text.length, 0);
    text_free(&text);
}
END_TEST

START_TEST(a_failed_write_is_reported)
{
    struct output output = {.fd = open("/dev/null", O_RDONLY), .name = "the list"};
    struct board_writer *writer = board_writer_new((struct style){0}, 1, &output);
    struct error error;
    ck_assert(!board_writer_put(writer, "0\n", 1, &error));
    ck_assert_int_eq(error.status, STATUS_SYSTEM);
    board_writer_free(writer);
    close(output.fd);
}
END_TEST

START_TEST(the_largest_record_is_filled_to_its_end)
{
    int n = format_max_n((enum format)_i);
    uint32_t *columns = alloc_zeroed((size_t)n, sizeof *columns);
    construct_solution(n, columns);
    struct formatter *formatter = formatter_new((struct style){(enum format)_i, true}, n);
    size_t size = formatter_board_size(formatter);
    char *bytes = alloc_zeroed(size + FORMATTER_SLACK, 1);
    formatter_write(formatter, columns, bytes);
    ck_assert_ptr_null(memchr(bytes, 0, size));
    ck_assert_int_eq(bytes[size - 1], _i == FORMAT_JSON ? ']' : '\n');
    free(bytes);
    formatter_free(formatter);
    free(columns);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, small_lists_byte_for_byte, 0, LENGTH_OF(samples));
    tcase_add_test(tests, the_tutorial_layout_for_eight_queens);
    tcase_add_loop_test(tests, the_length_of_runs_changes_nothing, 0, FORMAT_COUNT);
    tcase_add_loop_test(tests, numbers_agree_with_printf_where_digits_are_added, 0, 2);
    tcase_add_loop_test(tests, a_sheet_draws_every_queen, 0, 9);
    tcase_add_test(tests, a_sheet_past_its_limit_is_refused_with_nothing_written);
    tcase_add_test(tests, a_failed_write_is_reported);
    tcase_add_loop_test(tests, the_largest_record_is_filled_to_its_end, 0, FORMAT_COUNT);
}
