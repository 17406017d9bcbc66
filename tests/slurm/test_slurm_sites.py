"""nqueens.job on clusters that are set up otherwise, and submitted in other ways."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from batch import CPUS, JOB, Job, executable
from harness import PROGRAM, TOP

MODULECMD = next(Path("/usr/lib").glob("*/modulecmd.tcl"), None)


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
    assert job.result["solutions"] == "92"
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
    job = Job(slurm, done.stdout.split()[-1]).ends()
    assert job.result["ranks"] == 2


@pytest.mark.parametrize(
    "name", ["mapby", pytest.param("rmaps_default_mapping_policy", marks=pytest.mark.full)]
)
def test_the_mapping_policy_has_the_launchers_name_and_a_sites_own_wins(slurm, name):
    executable("mpi/bin/prte_info", f"""echo 'MCA prte: "{name}" (current value: "")'""")
    launcher = executable("mpi/bin/mpiexec", "env | grep ^PRTE_MCA_; exit 2")

    def policy(**env):
        env["NQUEENS_LAUNCHER"] = str(launcher)
        return slurm.submit("list", 4, env=env).ends(2).log.strip()

    assert policy() == f"PRTE_MCA_{name}=core:hwtcpus"
    assert policy(**{f"PRTE_MCA_{name}": "node"}) == f"PRTE_MCA_{name}=node"
    Path("mpi/etc").mkdir()
    Path("mpi/etc/prte-mca-params.conf").write_text(f"{name} = node\n")
    assert policy() == ""


def test_settings_come_from_the_sites_file(slurm):
    Path("site.sh").write_text("NQUEENS_LAUNCHER=from-the-site\n")
    job = slurm.submit(8, env={"NQUEENS_SITE": str(Path("site.sh").resolve())})
    assert "cannot find from-the-site" in job.ends(2).log


def test_the_modulefile_keeps_the_systems_manual_pages():
    if not MODULECMD:
        pytest.skip("Environment Modules is not installed")
    text = re.search(r"```tcl\n(.*?)```", (TOP / "docs/slurm.md").read_text(), re.S)[1]
    Path("nqueens-mpi").write_text(text)
    Path("openmpi").write_text("#%Module\n")
    script = f'eval "$(tclsh {MODULECMD} bash load nqueens-mpi)"; echo "$MANPATH"'
    env = {"PATH": os.environ["PATH"], "MODULEPATH": os.getcwd()}
    folders = subprocess.check_output(["bash", "-c", script], env=env, text=True).strip().split(":")
    assert "/opt/apps/nqueens-mpi/share/man" in folders and "" in folders
