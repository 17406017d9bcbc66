/* Reads any bytes as a record or a ColorSplit checkpoint. A record must survive being written. */
#include "input_file.h"
#include "record/record.h"

static void check_round_trip(struct record *record)
{
    struct text text = {0};
    record_remark(record, REMARK_CPU, "\npart 0 1\n");
    record_write(record, &text);
    struct error error;
    struct record *again = record_read(input_file((const uint8_t *)text.data, text.length), &error);
    REQUIRE(again && again->total == record->total && again->parts == record->parts);
    REQUIRE(again->plan.method == record->plan.method && again->plan.tasks == record->plan.tasks);
    for (uint64_t part = 0; part < record->parts; part++)
        REQUIRE(again->at[part].sum == record->at[part].sum);
    record_free(again);
    text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct record *record = record_read(input_file(data, size), &error);
    if (!record) {
        REQUIRE(error.status == STATUS_USAGE && error.message[0]);
        return 0;
    }
    uint64_t listed = 0;
    for (uint64_t part = 0; part < MOST_PARTS; part++) {
        REQUIRE(part < record->parts || !record->at[part].listed);
        listed += record->at[part].listed;
    }
    REQUIRE(listed && listed == record->listed &&
            (record->is_checkpoint || listed == record->parts));
    if (!record->is_checkpoint)
        check_round_trip(record);
    record_free(record);
    return 0;
}
