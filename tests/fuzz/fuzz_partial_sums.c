/* Reads any bytes as a record or a ColorSplit checkpoint. A record must survive being written. */
#include "input_file.h"
#include "journal/partial_sums.h"

static void check_round_trip(const struct partial_sums *sums)
{
    struct text remarks = {0}, record = {0};
    remarks_add(&remarks, REMARK_CPU, "\npart 0 1\n");
    partial_sums_write(sums, &remarks, &record);
    struct error error;
    struct partial_sums *again =
        partial_sums_read(input_file((const uint8_t *)record.data, record.length), &error);
    REQUIRE(again && again->total == sums->total && again->parts == sums->parts);
    REQUIRE(again->plan.method == sums->plan.method && again->plan.tasks == sums->plan.tasks);
    for (uint64_t part = 0; part < sums->parts; part++)
        REQUIRE(again->at[part].sum == sums->at[part].sum);
    partial_sums_free(again);
    text_free(&remarks);
    text_free(&record);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct partial_sums *sums = partial_sums_read(input_file(data, size), &error);
    if (!sums) {
        REQUIRE(error.status == STATUS_USAGE && error.message[0]);
        return 0;
    }
    uint64_t listed = 0;
    for (uint64_t part = 0; part < MOST_PARTS; part++) {
        REQUIRE(part < sums->parts || !sums->at[part].listed);
        listed += sums->at[part].listed;
    }
    REQUIRE(listed && listed == sums->listed && (!sums->is_record || listed == sums->parts));
    if (sums->is_record)
        check_round_trip(sums);
    partial_sums_free(sums);
    return 0;
}
