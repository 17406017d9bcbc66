#include "cluster/launch.h"

#include "cluster/transport.h"
#include "system/alloc.h"

#include <stdlib.h>

static long number_in(const char *variable, long otherwise)
{
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : otherwise;
}

static bool has_mpi_launcher(void)
{
    static const char *const rank_variables[] = {
        "OMPI_COMM_WORLD_RANK", "PMI_RANK",    "PMI_ID",      "PMIX_RANK",
        "MV2_COMM_WORLD_RANK",  "ALPS_APP_PE", "PALS_RANKID",
    };
    for (size_t i = 0; i < LENGTH_OF(rank_variables); i++)
        if (getenv(rank_variables[i]))
            return true;
    return false;
}

static bool refuse_bare_srun(long copies, struct error *error)
{
    if (number_in("SLURM_PROCID", 0) != 0)
        return FAIL(error, STATUS_USAGE, "%s", "");
    return FAIL(error, STATUS_USAGE,
                "srun started %ld separate copies instead of one MPI job: use mpirun, or "
                "srun --mpi=pmix (--mpi=pmi2 with MPICH)",
                copies);
}

bool launch_transport(bool force_mpi, struct error *error)
{
    bool launcher = force_mpi || has_mpi_launcher();
    long srun_copies = getenv("SLURM_PROCID") ? number_in("SLURM_STEP_NUM_TASKS", 0) : 0;
    if (!launcher && srun_copies > 1 && transport_needs_srun_plugin())
        return refuse_bare_srun(srun_copies, error);
    /* mpirun starts its helpers through srun, so its own number comes before the inherited one. */
    long copies = number_in("OMPI_COMM_WORLD_SIZE", number_in("PMI_SIZE", 0));
    long own_copy = number_in("OMPI_COMM_WORLD_RANK", number_in("PMI_RANK", 0));
    transport_start(launcher || (getenv("SLURM_PROCID") && srun_copies != 1));
    if (transport_ranks() > 1 || (copies ? copies : srun_copies) <= 1)
        return true;
    transport_end();
    if (!copies)
        return refuse_bare_srun(srun_copies, error);
    if (own_copy)
        return FAIL(error, STATUS_USAGE, "%s", "");
    return FAIL(error, STATUS_USAGE,
                "the launcher started %ld separate copies instead of one MPI job: use the mpirun "
                "of the MPI library that --version names",
                copies);
}
