#include "prefix_kit.h"

#include "base/random.h"
#include "board_kit.h"
#include "plain.h"

#include <stdlib.h>

uint64_t digest_with(uint64_t digest, uint64_t value)
{
    digest ^= value;
    return random_next(&digest);
}

static void note_board(void *context, const uint32_t *columns)
{
    struct trial *trial = context;
    trial->boards++;
    for (int row = 0; row < trial->plan.problem->n; row++)
        trial->digest = digest_with(trial->digest, columns[row]);
}

static bool emit(void *context, const uint32_t *columns)
{
    const struct trial *trial = context;
    note_board(context, columns);
    return trial->boards != trial->stop_at_board;
}

static bool poll(void *context)
{
    struct trial *trial = context;
    return ++trial->polls != trial->stop_at_poll;
}

bool trial_start(struct trial *trial, enum instruction_set kernel)
{
    const struct method *method = trial->plan.method;
    trial->control = (struct control){poll, emit, trial};
    trial->splitter = method->new_splitter(&trial->plan, &trial->control, &trial->error);
    if (trial->splitter)
        trial->solver = solver_for(&trial->plan, kernel, SIZE_MAX);
    return trial->splitter != NULL;
}

void trial_end(struct trial *trial)
{
    trial->plan.method->free_solver(trial->solver);
    trial->plan.method->free_splitter(trial->splitter);
}

struct task trial_task(const struct trial *trial, uint64_t number)
{
    struct task task = {0};
    trial->plan.method->seek(trial->splitter, number, &task);
    return task;
}

uint64_t trial_count(struct trial *trial, const struct task *task)
{
    struct task_result result = {0};
    if (!trial->plan.method->count(trial->solver, task, &trial->control, &result, NO_ERROR))
        ck_assert_msg(false, "a count stopped unasked");
    return result.subtotal;
}

uint64_t trial_total(struct trial *trial)
{
    uint64_t total = 0;
    for (uint64_t number = 0; number < trial->plan.tasks; number++) {
        struct task task = trial_task(trial, number);
        total += trial_count(trial, &task);
    }
    return total;
}

uint64_t total_of(struct plan plan)
{
    struct trial trial = {.plan = plan};
    ck_assert(trial_start(&trial, fastest_kernel(plan.method)));
    uint64_t total = trial_total(&trial);
    trial_end(&trial);
    return total;
}

void trial_assert_list(struct trial *trial)
{
    struct trial plain = {.plan = trial->plan};
    plain_solve(plain.plan.problem, note_board, &plain);
    trial->boards = trial->digest = 0;
    bool whole = true;
    for (uint64_t number = 0; number < trial->plan.tasks; number++) {
        struct task task = trial_task(trial, number);
        whole &= trial->plan.method->list(trial->solver, &task, &trial->control,
                                          &(struct task_result){0}, NO_ERROR);
    }
    ck_assert(whole);
    ck_assert_uint_eq(trial->boards, plain.boards);
    ck_assert_uint_eq(trial->digest, plain.digest);
}

uint64_t trial_task_digest(const struct trial *trial)
{
    uint64_t digest = 0;
    for (uint64_t number = 0; number < trial->plan.tasks; number++) {
        struct task task = trial_task(trial, number);
        for (int i = 0; i < task.size; i++)
            digest = digest_with(digest, task.data[i]);
    }
    return digest;
}

size_t oeis_rows(const char *sequence, struct oeis_row *rows, size_t room)
{
    char line[256];
    snprintf(line, sizeof line, "oeis/%s.txt", sequence);
    struct text path = {0};
    FILE *file = shared_data_open(line, &path);
    text_free(&path);
    size_t count = 0;
    while (file && count < room && fgets(line, sizeof line, file)) {
        char *at = line;
        for (int i = 0; i < 3; i++)
            rows[count].values[i] = strtoull(at, &at, 10);
        count += at != line;
    }
    if (file)
        fclose(file);
    return count;
}
