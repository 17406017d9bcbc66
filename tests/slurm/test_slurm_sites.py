"""nqueens.job on clusters that are set up otherwise, and submitted in other ways."""

import os
import re
import shlex
from pathlib import Path

import pytest
from batch import CPUS, JOB, Job
from harness import PROGRAM


def executable(name, text):
    path = Path(name).resolve()
    path.write_text(f"#!/bin/bash\n{text}\n")
    path.chmod(0o755)
    return path


def in_srun_shell(slurm, commands, *options):
    """What the commands print in an interactive shell, whose terminal comes from script(1)."""
    shell = executable("shell", f'[ "$SLURM_PROCID" != 0 ] || {{ {commands}; }} >printed 2>&1')
    srun = shlex.join(["srun", "-n4", *options, "--pty", str(shell)])
    slurm.run("script", "-qc", srun, "/dev/null")
    return Path("printed").read_text()


def needs_pmix(slurm):
    if "pmix" not in slurm.run("srun", "--mpi=list").stdout:
        pytest.skip("this Slurm has no PMIx plugin")


def test_site_settings_reach_every_node_under_export_none(slurm):
    program = executable("program", 'exec "${FROM_MODULE:?}" "$@"')
    module = f"export FROM_MODULE={shlex.quote(str(PROGRAM))} NQUEENS_PROGRAM={program}"
    sandbox_settings = slurm.run("bash", "-c", "declare -p ${!OMPI_@} PATH").stdout
    text = JOB.read_text().replace("# module load openmpi", sandbox_settings + module)
    Path("site.job").write_text(text)
    job = slurm.submit(8, sbatch="-N 2 -n 2 --export=NONE", script="site.job").ends()
    assert {worker["host"] for worker in job.result["workers"]} == {"node1", "node2"}


def test_a_job_from_an_srun_shell_forgets_that_shell(slurm):
    needs_pmix(slurm)
    sbatch = f"sbatch -N2 -n2 --mem-per-cpu=500M {shlex.quote(str(JOB))} 8 --csv"
    printed = in_srun_shell(slurm, sbatch, "--mpi=pmix", "--mem=32G")
    job = Job(slurm, printed.split()[-1]).ends()
    assert job.result["solutions"] == "92"  # with --csv, this comes from the script's status call
    assert re.search(r"--memory (\d+)M", job.log)[1] == str(CPUS * 500 * 3 // 4 - 64)


def test_memory_is_not_taken_from_the_environment(slurm):
    job = slurm.submit(8, sbatch="-n 1", env={"SLURM_MEM_PER_CPU": "32000"}).ends()
    assert int(re.search(r"--memory (\d+)M", job.log)[1]) <= 1024


@pytest.mark.parametrize("plugin", ["none", "pmix"])
def test_commands_typed_in_an_srun_shell(slurm, plugin):
    needs_pmix(slurm)
    program = shlex.quote(str(PROGRAM))
    ranks = """8 --json -q | grep -o '"ranks": [0-9]*'"""
    commands = [
        f"{program} --help | head -n 1",
        f"{program} --journal j {ranks}",
        f"{program} status j --json | grep -c complete",
    ]
    if plugin == "none":
        commands.append(f"mpiexec -n 2 {program} {ranks}")
        commands.append(f"srun --overlap --mpi=pmix -n 3 sh -c '\"$@\"; true' sh {program} {ranks}")
    usage, *rest = in_srun_shell(slurm, "; ".join(commands), f"--mpi={plugin}").splitlines()
    assert "Usage" in usage
    assert rest == ['"ranks": 1', "1", '"ranks": 2', '"ranks": 3'][: len(commands) - 1]


@pytest.mark.every_mpi
def test_a_rank_for_each_hardware_thread(slurm):
    """Open MPI 5 is the library that would refuse."""
    bound = ["env", "-u", "OMPI_MCA_hwloc_base_binding_policy"]
    env = {"HWLOC_SYNTHETIC": "pack:1 core:1 pu:2"}
    env["I_MPI_HYDRA_TOPOLIB"] = "ipl"  # Intel MPI aborts if hwloc's CPU is not the real one
    done = slurm.run(*bound, "sbatch", "-n2", JOB, 8, env=env)
    assert Job(slurm, done.stdout.split()[-1]).ends().result["ranks"] == 2


def test_a_sites_own_mapping_policy_wins(slurm):
    variable = "PRTE_MCA_rmaps_default_mapping_policy"
    Path("mpi/bin").mkdir(parents=True)
    executable("mpi/bin/mpiexec", f'echo "policy=${variable}"')
    env = {"PATH": f"{Path('mpi/bin').resolve()}:{os.environ['PATH']}"}

    def policy(**more):
        return slurm.submit("list", 4, env={**env, **more}).ends().log.strip()

    assert policy() == "policy=core:hwtcpus"
    assert policy(**{variable: "node"}) == "policy=node"
    Path("mpi/etc").mkdir()
    Path("mpi/etc/prte-mca-params.conf").write_text("rmaps_default_mapping_policy = node\n")
    assert policy() == "policy="
