#include "cluster/launch.h"

#include "cluster/transport.h"
#include "cluster/watchdog.h"
#include "system/alloc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What a launcher gives each rank. srun's MPI plugins set only the second kind. */
static const char *const mpirun_variables[] = {
    "OMPI_COMM_WORLD_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_RANK",
    "ALPS_APP_PE",          "PALS_RANKID",     NULL,
};
static const char *const pmi_variables[] = {"PMI_RANK", "PMI_ID", "PMIX_RANK", NULL};

static bool is_any_set(const char *const *variables)
{
    while (*variables && !getenv(*variables))
        variables++;
    return *variables;
}

static long number_in(const char *variable, long otherwise)
{
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : otherwise;
}

/* In the shell of `srun --pty`, Slurm's variables describe the shell and not its commands. The
 * ranks of a step that is started from there inherit SLURM_PTY_PORT, but not the terminal. */
static bool is_typed_in_srun_shell(void)
{
    if (!getenv("SLURM_PTY_PORT") || number_in("SLURM_TASK_PID", 0) == getpid() ||
        is_any_set(mpirun_variables))
        return false;
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK);
    return terminal >= 0 && close(terminal) == 0;
}

static bool refuse_bare_srun(long copies, struct error *error)
{
    return FAIL(error, STATUS_USAGE,
                "srun started %ld separate copies instead of one MPI job: use mpirun, or "
                "srun --mpi=pmix (--mpi=pmi2 with MPICH); --no-mpi runs a copy alone",
                copies);
}

/* This layout is the same in every release. */
struct greeting {
    char host[256], build[232];
};

/* Messages are structs sent as bytes, so rank 0 aborts the job if a build differs from its own. */
static void compare_builds(void)
{
    struct greeting own = {0};
    gethostname(own.host, sizeof own.host - 1);
    snprintf(own.build, sizeof own.build, PROGRAM " " PACKAGE_VERSION " (build %s)",
             source_checksum);
    int count = transport_rank() == 0 ? transport_ranks() : 0;
    struct greeting *all = count ? alloc_zeroed((size_t)count, sizeof *all) : NULL;
    transport_gather(&own, sizeof own, all);
    for (int rank = 1; rank < count; rank++)
        if (strcmp(all[rank].build, own.build) != 0) {
            note("rank 0 on %s runs %s, but rank %d on %s runs %s: start the same build on every "
                 "host",
                 own.host, own.build, rank, all[rank].host, all[rank].build);
            transport_abort(STATUS_USAGE);
        }
    free(all);
}

static bool start_mpi(long rank, long srun_copies, struct error *error)
{
    if (!watchdog_begin_startup(rank, error))
        return false;
    /* mpirun starts its helpers through srun, so its own number comes before the inherited one. */
    long copies = number_in("OMPI_COMM_WORLD_SIZE", number_in("PMI_SIZE", 0));
    transport_start(true);
    compare_builds();
    if (transport_ranks() > 1 || (copies ? copies : srun_copies) <= 1)
        return true;
    watchdog_end();
    transport_end();
    if (!copies)
        return refuse_bare_srun(srun_copies, error);
    return FAIL(error, STATUS_USAGE,
                "the launcher started %ld separate copies instead of one MPI job: use the mpirun "
                "of the MPI library that --version names",
                copies);
}

bool launch_transport(enum mpi_use use, struct error *error)
{
    bool launcher =
        use == USE_MPI_ALWAYS || is_any_set(mpirun_variables) || is_any_set(pmi_variables);
    bool srun = getenv("SLURM_PROCID");
    long srun_copies = srun ? number_in("SLURM_STEP_NUM_TASKS", 0) : 0;
    if (use == USE_MPI_NEVER || !(launcher || (srun && srun_copies != 1)) ||
        (use == USE_MPI_IF_LAUNCHED && is_typed_in_srun_shell())) {
        transport_start(false);
        return true;
    }
    long rank = number_in("PMIX_RANK", number_in("SLURM_PROCID", 0));
    rank = number_in("OMPI_COMM_WORLD_RANK", number_in("PMI_RANK", rank));
    bool started = !launcher && srun_copies > 1 && transport_needs_srun_plugin()
                       ? refuse_bare_srun(srun_copies, error)
                       : start_mpi(rank, srun_copies, error);
    if (!started && rank != 0)
        *error->message = '\0';
    return started;
}
