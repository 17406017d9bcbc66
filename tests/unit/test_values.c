#include "cli/values.h"
#include "suite.h"
#include "system/alloc.h"

#include <math.h>

START_TEST(durations_read_as_slurm_reads_them)
{
    static const struct {
        const char *text;
        double seconds;
    } good[] = {{"90s", 90},         {"30m", 1800},   {"12h", 43200},        {"2d", 172800},
                {"1.5H", 5400},      {"1h30m", 5400}, {"5min", 300},         {"250ms", 0.25},
                {"7", 420},          {"7:30", 450},   {"1:02:03", 3723},     {"1-12", 129600},
                {"1-12:30", 131400}, {"0-0:0:5", 5},  {"1-12:00:00", 129600}};
    static const char *const bad[] = {"",   "s",    "-1s", "1x",   "1.5",   "1:2:3:4", "1-",
                                      "1:", "1h30", " 1s", "infs", "0x10s", "1e999s",  "1-2-3"};
    double seconds;
    for (size_t i = 0; i < LENGTH_OF(good); i++)
        ck_assert_msg(value_duration(good[i].text, &seconds) &&
                          fabs(seconds - good[i].seconds) < 1e-6,
                      "%s", good[i].text);
    for (size_t i = 0; i < LENGTH_OF(bad); i++)
        ck_assert_msg(!value_duration(bad[i], &seconds), "%s", bad[i]);
    ck_assert(value_duration("UNLIMITED", &seconds) && isinf(seconds));
}
END_TEST

START_TEST(sizes_are_in_powers_of_1024)
{
    static const char *const two_gib[] = {"2G",          "2g",          "2GiB",     "2GB",
                                          "2Gi",         "2048M",       "2097152k", "2147483648",
                                          "2147483648B", "0.001953125T"};
    static const char *const bad[] = {"", "G", "-1G", "2X", "2GG", "2iB", "2 G", "nan"};
    uint64_t bytes;
    for (size_t i = 0; i < LENGTH_OF(two_gib); i++)
        ck_assert_msg(value_bytes(two_gib[i], &bytes) && bytes == UINT64_C(2) << 30, "%s",
                      two_gib[i]);
    for (size_t i = 0; i < LENGTH_OF(bad); i++)
        ck_assert_msg(!value_bytes(bad[i], &bytes), "%s", bad[i]);
}
END_TEST

START_TEST(whole_numbers_never_wrap)
{
    static const char *const bad[] = {"", "-1", "+1", " 1", "1 ", "8x", "8.5", "0x8", "1e3"};
    uint64_t value;
    for (size_t i = 0; i < LENGTH_OF(bad); i++)
        ck_assert_msg(!value_whole(bad[i], &value), "%s", bad[i]);
    ck_assert(value_whole("010", &value) && value == 10);
    ck_assert(value_whole("18446744073709551624", &value) && value == UINT64_MAX);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, durations_read_as_slurm_reads_them);
    tcase_add_test(tests, sizes_are_in_powers_of_1024);
    tcase_add_test(tests, whole_numbers_never_wrap);
}
