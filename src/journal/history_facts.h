/* The inside of a history, for the reader and the writer of journals. Each function takes in one
 * fact. Neither the order of facts nor a repeat changes which tasks are done, or their total. */
#ifndef JOURNAL_HISTORY_FACTS_H
#define JOURNAL_HISTORY_FACTS_H

#include "journal/history.h"
#include "journal/history_table.h"
#include "journal/record_header.h"
#include "system/names.h"

/* Indices of workers, or task numbers. */
struct index_list {
    uint32_t *at;
    size_t count, capacity;
};

void index_list_add(struct index_list *list, uint32_t index);

/* One host and kernel, in one start. */
struct recorded_worker {
    const char *host, *kernel; /* NULL while only its key is known; equal names are one string */
    uint32_t host_number;
    uint32_t start; /* the earliest that declares it */
    bool distrusted;

    /* Its answers: those that stand, those of them that are not checked, those that are void, and
     * those of them that another host contradicts. */
    uint64_t standing, unchecked, wrong, refuted;
};

struct recorded_start {
    struct start start;
    const char *folder;
    uint64_t milliseconds, last_time;
    bool signed_off, names_program;
    bool own; /* this process writes its file, so reading that can add nothing */
    struct index_list distrusted; /* the workers that its file names as such */
    struct draw draw;
    bool draw_finished;
};

struct symmetric_record {
    struct symmetric_counts counts;
    uint32_t start;
    struct index_list workers; /* none in format 1 */
};

struct file_state {
    uint64_t size, damaged_lines;
};

struct history {
    struct history_summary summary;
    struct plan plan;
    struct problem problem;
    char *spelled_plan, *plan_source;

    struct answer_table table;
    uint64_t task_milliseconds;
    struct index_list once_disputed; /* tasks, in any order and with repeats */
    bool has_distrust, strike_pending;
    struct symmetric_record *symmetric;
    size_t symmetric_count, symmetric_capacity;

    /* Each array is indexed by the numbers of the names before it. */
    struct names worker_keys;
    struct recorded_worker *workers;
    struct names start_keys;
    struct recorded_start *starts;
    struct names file_identities;
    struct file_state *files;
    size_t worker_capacity, start_capacity, file_capacity;

    struct names hosts, kernels, folders, versions, cpus;
};

/* Adopts the first plan, and refuses any other. `source` is for messages. */
bool history_take_plan(struct history *history, const char *spelled, const char *source,
                       struct error *error);

/* Returns the index in `starts`. */
uint32_t history_take_start(struct history *history, const struct start *start, const char *folder);
void history_take_clock(struct history *history, uint32_t start, uint64_t milliseconds,
                        uint64_t time, bool signed_off);

/* Brings the summary up to date after starts and clocks. */
void history_sum_starts(struct history *history);

/* A start is later than every start that it has read. */
bool start_is_later(const struct start *a, const struct start *b);

/* Each returns the index in `workers`. */
uint32_t history_take_key(struct history *history, const struct key *key);
uint32_t history_take_worker(struct history *history, uint32_t start, const struct key *key,
                             const char *host, const char *kernel);

void history_take_answer(struct history *history, const struct record *record, bool is_void);

/* These two take effect in history_apply_distrust. The second takes over the list of workers. */
void history_take_distrust(struct history *history, uint32_t start, uint32_t worker);
void history_take_symmetric(struct history *history, struct symmetric_record record);

/* Strikes out what distrusted workers have given. That is a pass over all answers, so it is done
 * once for any number of journals. */
void history_apply_distrust(struct history *history);

#endif
