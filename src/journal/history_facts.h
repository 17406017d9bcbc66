/* The inside of a history, for the reader and the writer of journals. Each function takes in one
 * fact. Neither the order of facts nor a repeat changes which tasks are done, or their total. */
#ifndef JOURNAL_HISTORY_FACTS_H
#define JOURNAL_HISTORY_FACTS_H

#include "journal/history.h"
#include "journal/history_names.h"
#include "journal/history_table.h"
#include "journal/record_header.h"

/* One host and kernel, in one start. */
struct recorded_worker {
    const char *host, *kernel; /* NULL while only its key is known */
    uint32_t host_number;
    bool distrusted;
};

struct start_progress {
    struct start start;
    uint64_t milliseconds, last_time;
    bool signed_off;
};

struct history {
    struct history_summary summary;
    struct plan plan;
    struct problem problem;
    char *spelled_plan, *plan_source;

    struct table table;
    uint64_t task_milliseconds;
    bool symmetric_seen;

    /* Each array is indexed by the numbers of the names before it. */
    struct names worker_keys;
    struct recorded_worker *workers;
    struct names start_keys;
    struct start_progress *starts;
    struct names hosts;
    struct names files;
    uint64_t *damage_of_file;
    size_t worker_capacity, start_capacity, file_capacity;

    struct names kernels;
};

/* Adopts the first plan, and refuses any other. `source` is for messages. */
bool history_take_plan(struct history *history, const char *spelled, const char *source,
                       struct error *error);

/* Returns the index in `starts`. */
uint32_t history_take_start(struct history *history, const struct start *start);
void history_take_clock(struct history *history, uint32_t start, uint64_t milliseconds,
                        uint64_t time, bool signed_off);

/* Brings the summary up to date after starts and clocks. */
void history_sum_starts(struct history *history);

/* Returns the index in `workers`. The names may be NULL. */
uint32_t history_take_worker(struct history *history, const struct key *key, const char *host,
                             const char *kernel);

void history_take_answer(struct history *history, const struct record *record, bool is_void);

/* Strikes out the answers of the workers that have just been marked as distrusted. */
void history_strike_distrusted(struct history *history);

void history_take_symmetric(struct history *history, struct symmetric_counts counts);

#endif
