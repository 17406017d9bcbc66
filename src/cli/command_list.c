#include "cli/invocation.h"
#include "problem/published.h"
#include "system/stop.h"

#include <inttypes.h>
#include <unistd.h>

static bool write_boards(void *writer, const char *bytes, uint64_t count, struct error *error)
{
    return board_writer_put(writer, bytes, count, error);
}

/* Refuses at once where the number of boards is known to be too large. */
static bool check_room(const struct options *options, const struct problem *problem,
                       struct error *error)
{
    enum format format = options_style(options).format;
    count128 boards = 0;
    if (!(options->unique ? published_unique : published_solutions)(problem, &boards))
        boards = problem_is_constrained(problem) ? 0 : UINT64_MAX;
    return MIN(boards, options->limit) <= format_max_boards(format) ||
           FAIL(error, STATUS_USAGE,
                "--format %s takes up to %" PRIu64 " boards, and N=%d has more; use --limit",
                format_names[format], format_max_boards(format), problem->n);
}

bool command_list(struct invocation *invocation, struct series_item *item, struct error *error)
{
    const struct problem *problem = item->problem;
    const struct options *options = invocation->options;
    struct output *output = &invocation->output;
    struct style style = options_style(options);
    if (!options_check_format(options, problem->n, error) || !check_room(options, problem, error))
        return false;
    struct board_writer *writer = board_writer_new(style, problem->n, output);
    /* Progress must not land among the boards. */
    if ((options->progress == PROGRESS_AUTO && isatty(output->fd) && isatty(STDERR_FILENO)) ||
        (output->fd == STDOUT_FILENO && launcher_mixes_streams()))
        invocation->progress.mode = PROGRESS_NONE;
    struct listing listing = {
        .plan = options_plan_request(options, problem, PURPOSE_LIST),
        .unique = options->unique,
        .style = &style,
        .limit = options->limit,
        .take = write_boards,
        .context = writer,
    };
    /* A reader that has stopped reading must not keep the program from stopping. */
    stop_enforce(!output->target);
    bool ok =
        listing_run(&invocation->session, &listing, error) && board_writer_finish(writer, error);
    stop_enforce(false);
    if (ok) {
        struct text summary = {0};
        text_printf(&summary, "N=%d: %" PRIu64 " board%s\n", problem->n, listing.boards,
                    listing.boards == 1 ? "" : "s");
        invocation_tell_run(invocation, &listing.split.plan, &listing.activity, &summary);
    }
    listing_free(&listing);
    board_writer_free(writer);
    return ok;
}
