#include "suite.h"

#include "base/random.h"
#include "report/page.h"
#include "system/alloc.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOSTILE "<script>\"'&,\xff"
#define HOSTILE_AS_TEXT "&#60;script&#62;&#34;&#39;&#38;,\xef\xbf\xbd"

static char hostile[] = HOSTILE;
static struct field fact = {HOSTILE, FIELD_STRING, {.data = hostile}};
static const struct page_heading heading = {NULL, HOSTILE, {&fact, 1, 1}};

static struct rank_info *rank_info;
static struct activity activity;
static struct text html;

static void clean_up(void)
{
    activity_free(&activity);
    text_free(&html);
    free(rank_info);
    rank_info = NULL;
}

/* Hosts take ranks in turn. */
static void begin_run(int ranks, int hosts, const char *prefix)
{
    rank_info = alloc_zeroed((size_t)ranks, sizeof *rank_info);
    for (int rank = 0; rank < ranks; rank++) {
        snprintf(rank_info[rank].host, sizeof rank_info[rank].host, "%s%d", prefix, rank % hosts);
        snprintf(rank_info[rank].cpu, sizeof rank_info[rank].cpu, "%s", HOSTILE);
    }
    activity_init(&activity, ranks, rank_info);
}

static void work(int rank, double from, double to)
{
    activity_add_work(&activity, rank, from, to, to - from, 0);
    activity_add_task(&activity, rank, to - from);
}

/* By hand, since under a sanitizer each strstr would measure the whole page. */
static const char *find(const char *at, const char *words)
{
    for (size_t length = strlen(words); *at; at++)
        if (*at == *words && strncmp(at, words, length) == 0)
            return at;
    return NULL;
}

static size_t occurrences(const char *words)
{
    size_t count = 0;
    for (const char *at = html.data; (at = find(at, words)); at++)
        count++;
    return count;
}

static void expect_sound_page(void)
{
    static const char *const absent[] = {"<script", "\xff",       "http",     "href",
                                         "src=",    "url(",       "nan",      "inf",
                                         "=\"-0",   "height=\"-", "width=\"-"};
    for (size_t i = 0; i < LENGTH_OF(absent); i++)
        ck_assert_msg(!occurrences(absent[i]), "the page holds %s", absent[i]);
    const char *open[16];
    size_t depth = 0;
    for (const char *at = html.data; (at = find(at, "<")); at++) {
        size_t length = strspn(at + 2, "abcdefghijklmnopqrstuvwxyz12");
        if (at[1] == '/') {
            if (!depth || strncmp(open[--depth], at + 2, length) != 0)
                ck_abort_msg("stray %.20s", at);
        } else if (at[1] != '!' && strncmp(at, "<meta", 5) != 0 && find(at, ">")[-1] != '/') {
            if (depth == LENGTH_OF(open))
                ck_abort_msg("too deep at %.20s", at);
            open[depth++] = at + 1;
        }
    }
    ck_assert_uint_eq(depth, 0);
}

static void draw_run(double seconds)
{
    activity_end(&activity, seconds);
    page_of_run(&html, &heading, &activity);
    expect_sound_page();
}

/* A number on the first tag that holds `mark`. */
static double attribute(const char *mark, const char *name)
{
    const char *tag = find(html.data, mark);
    ck_assert_msg(tag, "no %s", mark);
    while (*tag != '<')
        tag--;
    char start[64];
    snprintf(start, sizeof start, " %s=\"", name);
    const char *at = find(tag, start);
    ck_assert_msg(at && at < find(tag, ">"), "no %s beside %s", name, mark);
    return strtod(at + strlen(start), NULL);
}

START_TEST(the_drawing_follows_the_work)
{
    begin_run(4, 2, "n");
    double end = 512 * 1024e-6;
    work(0, 0, end);
    work(1, end / 4, end / 2);
    work(2, 0, end / 4);
    work(2, end / 4, end / 2);
    activity.rank_info[3].lost = true;
    draw_run(end);

    ck_assert(attribute("id=\"summary\"", "data-tasks") == 4);
    ck_assert_double_eq_tol(attribute("id=\"summary\"", "data-imbalance"), 4 / 1.75, 1e-6);
    ck_assert_double_eq_tol(attribute("data-rank=\"2\"", "data-busy-seconds"), end / 2, 1e-6);
    ck_assert(attribute("data-rank=\"2\"", "height") == attribute("data-rank=\"0\"", "height") / 2);
    ck_assert(attribute("data-rank=\"2\"", "x") < attribute("data-rank=\"1\"", "x"));
    ck_assert(attribute("class=\"host\" data-host=\"n0\"", "data-tasks") == 3);
    ck_assert(attribute("class=\"host\" data-host=\"n1\"", "data-lost") == 1);
    ck_assert(attribute("class=\"rank lost\"", "data-rank") == 3);
    ck_assert_uint_eq(occurrences("rank 3 on n1"), 1);
    const char *band = find(find(html.data, "data-first-rank=\"1\""), "<path");
    ck_assert_ptr_eq(band, find(band, "<path class=\"busy\" opacity=\"1\" d=\"M128 0H256V1H128z"));
    ck_assert(attribute("class=\"tasks\"", "data-tasks") == 3);
    ck_assert(attribute("class=\"tasks\"", "data-from-seconds") <= end / 4 * 1.001);
    ck_assert(attribute("class=\"tasks\"", "data-to-seconds") >= end / 4 * 0.999);
}

START_TEST(every_rank_and_host_is_drawn_once_and_names_stay_text)
{
    static const int sizes[][2] = {{1, 1}, {2, 2}, {33, 32}, {33, 33}, {129, 7}, {1000, 100}};
    int ranks = sizes[_i][0], hosts = sizes[_i][1];
    begin_run(ranks, hosts, HOSTILE);
    for (int rank = 0; rank < ranks; rank++) {
        work(rank, 0, rank + 1);
        activity.rank_info[rank].lost = rank % 2;
    }
    draw_run(ranks);
    ck_assert_uint_eq(occurrences("class=\"rank"), (size_t)ranks);
    ck_assert_uint_eq(occurrences("class=\"host"), (size_t)hosts);
    ck_assert_uint_eq(occurrences("data-host=\"" HOSTILE_AS_TEXT), (size_t)(ranks + hosts));
    char last[64];
    snprintf(last, sizeof last, "data-last-rank=\"%d\"", ranks - 1);
    ck_assert_uint_eq(occurrences(last), 1);
}

START_TEST(a_run_without_tasks_has_a_page)
{
    begin_run(3, 1, "n");
    draw_run(_i * 1e-7);
    ck_assert_uint_eq(occurrences("finished no tasks"), 1);
    ck_assert_uint_eq(occurrences("class=\"rank"), 3);
}

/* The worst case: a host for each rank, long names, and rows that change shade in every slot. */
START_TEST(a_month_on_4096_hosts_stays_small)
{
    begin_run(4096, 4096, "a-node-with-a-long-name.in-a-rack.of-a-cluster.example.org-");
    activity_end(&activity, 30 * 86400);
    double slot_seconds = activity.slot_seconds;
    for (int rank = 0; rank < 4096; rank++) {
        uint64_t seed = (uint64_t)rank / 32;
        for (int slot = 0; slot < ACTIVITY_SLOTS; slot++)
            work(rank, slot * slot_seconds, (slot + random_fraction(&seed)) * slot_seconds);
    }
    draw_run(ACTIVITY_SLOTS * slot_seconds);
    ck_assert_uint_lt(html.length, 4000000);
}

START_TEST(scaling_is_drawn_against_the_ideal)
{
    struct scaling_point points[] = {
        {"dynamic", 1, 8, 1, 1, NAN, .depth = 2},
        {"dynamic", 2, 4, 2, 1, 0, .depth = 2},
        {"dynamic", 4, 2, 4, 1, 0, .depth = 2},
        {HOSTILE, 1, 8, 1, 1, NAN, .depth = 2},
        {HOSTILE, 2, 0, INFINITY, INFINITY, NAN, .depth = 2},
        {HOSTILE, 4, 16, 0.5, 0.125, 7.0 / 3, .depth = 2},
    };
    begin_run(4, 2, HOSTILE);
    struct scaling study = {
        .points = points, .count = LENGTH_OF(points), .too_short = true, .activity = activity};
    page_of_scaling(&html, &heading, &study);
    expect_sound_page();
    ck_assert_uint_eq(occurrences("on 2 hosts:"), 1);
    ck_assert_uint_eq(occurrences("id=\"short\""), 1);
    ck_assert_uint_eq(occurrences("<polyline"), 4);
    ck_assert_uint_eq(occurrences("<circle"), 10);
    ck_assert_uint_eq(occurrences("<tr data-schedule"), 6);
    double one = attribute("data-speedup=\"1\"", "cy"), two = attribute("data-speedup=\"2\"", "cy");
    ck_assert(two < one);
    ck_assert_double_eq_tol(attribute("data-speedup=\"0.5\"", "cy") - one, one - two, 0.3);
    char ideal[64];
    snprintf(ideal, sizeof ideal, "%.1fL%.1f %.1f\"", one, attribute("data-speedup=\"4\"", "cx"),
             attribute("data-speedup=\"4\"", "cy"));
    ck_assert_uint_eq(occurrences(ideal), 1);

    for (size_t count = 0; count < 2; count++) {
        text_clear(&html);
        study.count = count;
        study.too_short = false;
        page_of_scaling(&html, &heading, &study);
        expect_sound_page();
        ck_assert_uint_eq(occurrences("id=\"short\""), 0);
        ck_assert_uint_eq(occurrences("<circle"), 2 * count);
    }
}

START_TEST(a_series_of_any_length_has_a_page_and_names_stay_text)
{
    const struct series_row rows[] = {
        {HOSTILE, 8, 3, .solvable = true, .seconds = 0, .nodes = NAN},
        {HOSTILE, 8, 4, .seconds = 1e9, .nodes = 0},
        {HOSTILE, 9, 4, .seconds = 1, .nodes = 1e15},
    };
    size_t count = (size_t)_i;
    page_of_series(&html, &heading, rows, count);
    expect_sound_page();
    ck_assert_uint_eq(occurrences("data-board=\"" HOSTILE_AS_TEXT), count);
    ck_assert_uint_eq(occurrences("class=\"dot"), count ? 2 * count - 1 : 0);
    ck_assert_uint_eq(occurrences("id=\"nodes"), count > 1);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, clean_up);
    tcase_add_test(tests, the_drawing_follows_the_work);
    tcase_add_loop_test(tests, every_rank_and_host_is_drawn_once_and_names_stay_text, 0, 6);
    tcase_add_loop_test(tests, a_run_without_tasks_has_a_page, 0, 2);
    tcase_add_test(tests, a_month_on_4096_hosts_stays_small);
    tcase_add_test(tests, scaling_is_drawn_against_the_ideal);
    tcase_add_loop_test(tests, a_series_of_any_length_has_a_page_and_names_stay_text, 0, 4);
}
