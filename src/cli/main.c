#include "base/clock.h"
#include "cli/batch.h"
#include "cli/help.h"
#include "cli/series.h"
#include "cluster/launch.h"
#include "cluster/transport.h"
#include "simd/instruction_set.h"
#include "system/stop.h"

#include <string.h>

static bool dispatch(struct invocation *invocation, struct error *error)
{
    static series_step *const with_problem[COMMANDS] = {
        [COMMAND_COUNT] = command_count, [COMMAND_LIST] = command_list,
        [COMMAND_SOLVE] = command_solve, [COMMAND_ESTIMATE] = command_estimate,
        [COMMAND_SCALE] = command_scale,
    };
    static journals_step *const with_journals[COMMANDS] = {
        [COMMAND_STATUS] = command_status,
        [COMMAND_MERGE] = command_merge,
        [COMMAND_PUBLISH] = command_publish,
    };
    static bool (*const others[COMMANDS])(struct invocation *, struct error *) = {
        [COMMAND_CHECK] = command_check,
        [COMMAND_AUDIT] = command_audit,
        [COMMAND_CONFIRM] = command_confirm,
        [COMMAND_BURN_IN] = command_burn_in,
    };
    enum command command = invocation->options->command;
    return with_problem[command] ? series_run(invocation, with_problem[command], error)
           : with_journals[command]
               ? invocation_with_journals(invocation, with_journals[command], error)
               : others[command](invocation, error);
}

static void write_kernels(struct text *text, unsigned sets)
{
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        if (sets >> set & 1)
            text_printf(text, " %s", instruction_set_names[set]);
}

static void write_version(struct text *text)
{
    text_puts(text, PROGRAM " " PACKAGE_VERSION "\nMPI library: ");
    transport_describe(text);
    text_puts(text, "\nkernels:");
    write_kernels(text, instruction_sets_built());
    text_puts(text, "\nkernels for this CPU:");
    write_kernels(text, instruction_sets_here());
    text_printf(text, "\nbuild: %s\n", source_checksum);
}

static void write_journal(const struct options *options, struct text *text)
{
    if (!options->help && !options->version &&
        (options->journal || options->command == COMMAND_AUDIT))
        text_printf(text, "%s\n", options->journal ? options->journal : options->operands.at[0]);
}

static bool describe(const struct options *options, struct error *error)
{
    struct text text = {0};
    if (options->dry_run)
        write_journal(options, &text);
    else if (options->help)
        help_write(options, &text);
    else
        write_version(&text);
    struct output output;
    return output_open(&output, NULL, error) && output_flush(&output, &text, error);
}

static bool run_command(struct invocation *invocation, const struct batch_job *job,
                        struct error *error)
{
    const struct options *options = invocation->options;
    if (options->help || options->version || options->dry_run)
        return describe(options, error);
    if (!cluster_check_kernel(invocation->cluster, options->kernel, error))
        return false;
    invocation->progress.mode = options->progress;
    invocation->session = (struct session){
        .cluster = invocation->cluster,
        .kernel = options->kernel,
        .memory = options->memory,
        .seed = options->seed,
        .seed_given = options->seed_given,
        .progress = &invocation->progress,
    };
    /* Opening a named pipe waits for its reader. */
    stop_enforce(true);
    bool opened = output_open(&invocation->output, options->output, error) &&
                  output_open(&invocation->report, options->report, error) &&
                  output_open(&invocation->tasks, options->tasks, error) &&
                  (!job->copy || output_open(&invocation->json_copy, job->copy, error));
    stop_enforce(false);
    bool done = opened && dispatch(invocation, error) &&
                output_commit(&invocation->output, error) &&
                batch_save_result(job, invocation, error);
    output_discard(&invocation->json_copy);
    output_discard(&invocation->tasks);
    output_discard(&invocation->report);
    output_discard(&invocation->output);
    return done;
}

static enum status explain(const struct error *error)
{
    note_release_held();
    if (*error->message)
        note("%s", error->message);
    return error->status;
}

/* From argv itself, since it also decides who reports a command line that cannot be parsed. */
static enum mpi_use mpi_use_in(char **argv)
{
    enum mpi_use use = USE_MPI_IF_LAUNCHED;
    for (; *argv && strcmp(*argv, "--") != 0; argv++)
        if (strcmp(*argv, "--mpi") == 0)
            use = USE_MPI_ALWAYS;
        else if (strcmp(*argv, "--no-mpi") == 0)
            use = USE_MPI_NEVER;
    return use;
}

int main(int argc, char **argv)
{
    double start = clock_now();
    output_reserve_standard_streams();
    stop_catch_signals();
    /* Every rank reads the options, for the time limit of start-up. Rank 0 acts on the rest. */
    struct options options;
    struct error error;
    bool parsed = options_parse(argc, argv, &options, &error);
    /* For estimate the limit is how long to sample, and reaching it is success. */
    if (parsed && options.time_limit > 0 && options.command != COMMAND_ESTIMATE)
        stop_set_deadline(start + options.time_limit);
    if (!launch_transport(mpi_use_in(argv), &error)) {
        options_free(&options);
        return (int)explain(&error);
    }
    struct invocation invocation = {
        .options = &options, .argv = argv, .cluster = cluster_assemble()};
    struct batch_job job = {0};
    if (parsed)
        batch_begin(&job, &options);
    bool done = parsed && run_command(&invocation, &job, &error);
    /* A reader that has gone is no error, but neither does it undo a failed check. */
    enum status status = done || error.status == STATUS_OK ? invocation.status : explain(&error);
    batch_end(&job, status);
    options_free(&options);
    cluster_dismiss(invocation.cluster, status);
    return (int)status;
}
