#include "cli/batch.h"

#include "cli/option_table.h"
#include "system/saving.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void tell_script(const struct batch_job *job, const char *line)
{
    FILE *file = fopen(job->state.data, "a");
    if (file)
        fprintf(file, "%s\n", line);
    if (!file || fclose(file) != 0)
        note("cannot write %s: %s", job->state.data, strerror(errno));
}

static void tell_of_work(void *job)
{
    tell_script(job, "saved");
}

/* A journal is for one problem, and a file of tasks needs them all from one start. */
static bool can_have_journal(const struct options *options)
{
    const struct words *sizes = &options->operands;
    return !options_ask_for_series(options) && !options->tasks &&
           (!sizes->count || (sizes->count == 1 && !strstr(sizes->at[0], "..")));
}

void batch_begin(struct batch_job *job, struct options *options)
{
    if (!options->job)
        return;
    if (!options->dry_run)
        text_printf(&job->state, "nqueens-%s.state", options->job);
    saving_tell_of_first_work(tell_of_work, job);
    /* Every start has to draw the same sample. */
    if (!options->seed_given &&
        (options->command == COMMAND_AUDIT || options->command == COMMAND_CONFIRM)) {
        options->seed = strtoull(options->job, NULL, 10);
        options->seed_given = true;
    }
    if (options->command != COMMAND_COUNT)
        return;
    if (!options->operands.count && !options->boards.count)
        words_add(&options->operands, "18");
    text_printf(&job->result, "nqueens-%s.json", options->job);
    job->copy = options->output || options->csv ? NULL : job->result.data;
    text_printf(&job->journal, "nqueens-%s.journal", options->job);
    if (!options->journal && can_have_journal(options))
        options->journal = job->journal.data;
}

bool batch_save_result(const struct batch_job *job, struct invocation *invocation,
                       struct error *error)
{
    const struct options *options = invocation->options;
    if (invocation->json_copy.name)
        return output_commit(&invocation->json_copy, error);
    if (!job->result.data || !options->journal || options->json)
        return true;
    const char *journal = options->journal;
    struct options asked = {.operands = {&journal, 1, 1}, .json = true, .quiet = true};
    struct invocation status = {.options = &asked, .session = invocation->session};
    bool saved = output_open(&status.output, job->result.data, error) &&
                 invocation_with_journals(&status, command_status, error) &&
                 output_commit(&status.output, error);
    output_discard(&status.output);
    return saved;
}

void batch_end(struct batch_job *job, enum status status)
{
    saving_begin();
    if (job->state.data)
        tell_script(job, SHORT_TEXT("status %d", (int)status));
    saving_end(false);
    text_free(&job->journal);
    text_free(&job->result);
    text_free(&job->state);
}
