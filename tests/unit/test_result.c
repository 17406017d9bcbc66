#include "methods/estimator.h"
#include "report/result.h"
#include "suite.h"

#include "base/random.h"
#include "problem/published.h"

#include <math.h>
#include <string.h>

static struct problem problem;
static struct plan plan;

static struct result result_of(int n, const struct method *method, count128 subtotal)
{
    problem = (struct problem){.n = n};
    plan = (struct plan){.problem = &problem, .method = method, .tasks = 10};
    return (struct result){
        .plan = &plan, .shard = {0, 1}, .tally = {.tasks = 10, .done = 10, .subtotal = subtotal}};
}

static void expect(struct result *result, enum status status, const char *plain, const char *json)
{
    result_decide(result);
    ck_assert_int_eq(result_status(result), status);
    struct text text = {0};
    struct fields fields = {0};
    text_clear(&text);
    result_write_plain(result, "", &text);
    ck_assert_str_eq(text.data, plain);
    result_fields(result, &fields);
    fields_write_json(&fields, &text);
    ck_assert_msg(strstr(text.data, json), "%s", text.data);
    text_free(&text);
}

START_TEST(totals_past_two_to_the_64_are_summed_and_printed)
{
    /* Past the sizes whose totals can be checked. */
    struct result result = result_of(33, &halves_method, 0);
    result.tally.done = 0;
    for (int task = 0; task < 10; task++)
        tally_add(&result.tally, UINT64_MAX, 1, 0);
    expect(&result, STATUS_OK, "61489146912365172050\n", "\"solutions\": \"61489146912365172050\"");
    ck_assert_str_eq(COUNT_TEXT(~(count128)0), "340282366920938463463374607431768211455");
}
END_TEST

START_TEST(only_a_whole_and_undoubted_count_is_shown)
{
    const char *none = "\"solutions\": null, \"complete\": false";
    struct result result = result_of(8, &prefix_method, 92);
    expect(&result, STATUS_OK, "92\n", "\"solutions\": \"92\", \"complete\": true");
    result.tally.done = 9;
    expect(&result, STATUS_STOPPED, "", none);
    result.tally.done = 10;
    result.tally.disputed = 1;
    expect(&result, STATUS_CHECK_FAILED, "", none);
    result = result_of(8, &prefix_method, 93);
    expect(&result, STATUS_CHECK_FAILED, "", none);
    result = result_of(28, &halves_method, 3001);
    expect(&result, STATUS_CHECK_FAILED, "", none);
    result.sharded = true;
    result.shard = (struct shard){1, 4};
    expect(&result, STATUS_OK, "subtotal 1/4 3001\n", none);
}
END_TEST

START_TEST(a_total_past_the_published_ones_is_checked_too)
{
    count128 known, half, quarter;
    struct result result = result_of(29, &prefix_method, 8);
    expect(&result, STATUS_CHECK_FAILED, "", "\"state\": \"doubtful\"");
    ck_assert(published_solutions(&problem, &known));
    ck_assert(strstr(result.doubt.message, "computed 8 ") &&
              strstr(result.doubt.message, COUNT_TEXT(known)));

    result = result_of(30, &prefix_method, 0);
    ck_assert(published_fixed_by(&problem, TURN_HALF, &half) &&
              published_fixed_by(&problem, TURN_QUARTER, &quarter) && !quarter);
    for (unsigned more = 0; more < 16; more++) {
        result.tally.subtotal = 8 * known + half + more;
        result_decide(&result);
        ck_assert_int_eq(result.state, (2 * half + more) % 8 ? RESULT_DOUBTFUL : RESULT_COMPLETE);
    }
}
END_TEST

START_TEST(a_total_that_was_counted_twice_may_differ_from_the_published_one)
{
    struct result result = result_of(12, &prefix_method, 14208);
    result.tally.thorough = 9;
    expect(&result, STATUS_CHECK_FAILED, "", "\"matches_published\": null");
    result.tally.thorough = 10;
    expect(&result, STATUS_OK, "14208\n", "\"matches_published\": false");
    result.tally.subtotal = 14201;
    expect(&result, STATUS_CHECK_FAILED, "", "\"solutions\": null");
}
END_TEST

START_TEST(unique_counts_are_checked)
{
    struct result result = result_of(12, &prefix_method, 14200);
    result.wants_unique = true;
    expect(&result, STATUS_STOPPED, "", "\"unique\": null");
    result.has_symmetric = true;
    result.symmetric = (struct symmetric_counts){80, 8};
    expect(&result, STATUS_OK, "1787\n",
           "\"classes\": {\"1\": \"0\", \"2\": \"4\", \"4\": \"18\", \"8\": \"1765\"}");
    result.symmetric.half_turn = 88;
    expect(&result, STATUS_CHECK_FAILED, "", "\"unique\": null");
    result = result_of(28, &prefix_method, 801);
    result.wants_unique = result.has_symmetric = true;
    expect(&result, STATUS_CHECK_FAILED, "", "\"unique\": null");
}
END_TEST

START_TEST(an_estimates_interval_holds_the_truth_19_times_in_20)
{
    uint64_t seed = 1;
    int held = 0;
    for (int trial = 0; trial < 2000; trial++) {
        struct estimator estimator = {0};
        for (int i = 0; i < 40; i++) {
            double weight = 1 + random_fraction(&seed);
            estimator_add(&estimator, weight * 6 * random_fraction(&seed), weight);
        }
        struct estimate estimate = estimator_total(&estimator, 1000);
        held += fabs(estimate.value - 3000) <= estimate.error;
    }
    ck_assert_msg(held > 1860 && held < 1940, "%d", held);
}
END_TEST

START_TEST(users_text_stays_text)
{
    struct fields fields = {0};
    fields_string(&fields, "host", "a\",<\\\n\xff");
    fields_string(&fields, "formula", "=1+1");
    fields_real(&fields, "time", NAN, 2);
    struct text text = {0};
    fields_write_csv(&fields, true, &text);
    fields_write_csv(&fields, false, &text);
    ck_assert_str_eq(text.data, "host,formula,time\n\"a\"\",<\\\n\xff\",\"'=1+1\",\n");
    text_clear(&text);
    fields_write_json(&fields, &text);
    ck_assert_str_eq(text.data, "{\"host\": \"a\\u0022,<\\u005c\\u000a\xef\xbf\xbd\", "
                                "\"formula\": \"=1+1\", \"time\": null}");
    text_clear(&text);
    text_shell(&text, "it's $HOME");
    ck_assert_str_eq(text.data, "'it'\\''s $HOME'");
    text_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, totals_past_two_to_the_64_are_summed_and_printed);
    tcase_add_test(tests, only_a_whole_and_undoubted_count_is_shown);
    tcase_add_test(tests, a_total_past_the_published_ones_is_checked_too);
    tcase_add_test(tests, a_total_that_was_counted_twice_may_differ_from_the_published_one);
    tcase_add_test(tests, unique_counts_are_checked);
    tcase_add_test(tests, an_estimates_interval_holds_the_truth_19_times_in_20);
    tcase_add_test(tests, users_text_stays_text);
}
