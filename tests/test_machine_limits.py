"""The memory and the cores that a process has, under the limits that clusters and containers set."""

import subprocess
import sys
from unittest.mock import Mock

import pytest

from plylab import InputError, cgroups, distinct_positions
from plylab.cores import usable_cores
from plylab.memory import available_bytes

MB = 10**6
JOB = "system.slice/slurmstepd.scope/job_7"
NO_LIMIT_V1 = 9223372036854771712
LAYOUTS = {
    "slurm, version 2": (
        f"0::/{JOB}/step_0/user/task_0\n",
        {
            f"{JOB}/step_0/user/task_0/memory.max": "max",
            f"{JOB}/step_0/user/task_0/cpu.max": "max 100000",
            f"{JOB}/step_0/memory.max": 80 * MB,
            f"{JOB}/memory.max": 50 * MB,
            f"{JOB}/memory.stat": f"anon {15 * MB}\nfile {30 * MB}\nshmem {5 * MB}",
            f"{JOB}/cpu.max": "100000 100000",
            "system.slice/slurmstepd.scope/job_8/memory.max": MB,
        },
    ),
    "slurm, version 1": (
        "5:cpu,cpuacct:/slurm/uid_1/job_7/step_0\n4:memory:/slurm/uid_1/job_7/step_0\n1:name=systemd:/\n0::/\n",
        {
            "memory/slurm/uid_1/job_7/step_0/memory.limit_in_bytes": NO_LIMIT_V1,
            "memory/slurm/uid_1/job_7/memory.limit_in_bytes": 50 * MB,
            "memory/slurm/uid_1/job_7/memory.stat": f"rss 0\ntotal_cache {30 * MB}\ntotal_rss {20 * MB}",
            "cpu/slurm/uid_1/job_7/step_0/cpu.cfs_quota_us": -1,
            "cpu/slurm/uid_1/job_7/step_0/cpu.cfs_period_us": 100000,
            "cpu/slurm/uid_1/cpu.cfs_quota_us": 50000,
            "cpu/slurm/uid_1/cpu.cfs_period_us": 100000,
        },
    ),
    "a container, version 2": ("0::/\n", {"memory.max": 30 * MB, "cpu.max": "25000 100000"}),
    "a container that sees its own group as the top, version 1": (
        "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n",
        {
            "memory/memory.limit_in_bytes": 30 * MB,
            "cpu/cpu.cfs_quota_us": 1000,
            "cpu/cpu.cfs_period_us": 1000,
        },
    ),
}


@pytest.fixture
def system(tmp_path, monkeypatch):
    def set_up(membership, files):
        for name, content in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(str(content))

    monkeypatch.setattr(cgroups, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cgroups, "_MOUNT", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    return set_up


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_tightest_group_above_the_process_counts(system, layout):
    system(*LAYOUTS[layout])
    assert (available_bytes(), usable_cores()) == (30 * MB, 1)


def test_a_part_of_a_core_is_worth_a_worker(system):
    system("0::/\n", {"cpu.max": "250000 100000"})
    assert usable_cores() == 3


def test_a_system_without_control_groups_has_the_whole_machine(system):
    assert available_bytes() > 30 * MB
    assert usable_cores() == 64


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce these limits")
@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_what_is_available_under_ulimit_can_be_had_and_no_more(flag):
    program = (
        "from plylab.memory import available_bytes; size = available_bytes();"
        "bytes(size - 10**7); print(size); bytes(size + 10**7)"
    )
    command = ["sh", "-c", f'ulimit {flag} 200000; exec "$@"', "sh", sys.executable, "-c", program]
    done = subprocess.run(command, capture_output=True, text=True)
    assert 100 * MB < int(done.stdout) < 205 * MB
    assert "MemoryError" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce this limit")
def test_a_solver_is_refused_under_ulimit():
    command = ["sh", "-c", 'ulimit -v 3000000; exec "$@"', "sh", sys.executable, "-m", "plylab"]
    done = subprocess.run([*command, "solve", "chomp:20x20"], capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("error: solving a 20x20 Chomp board needs about 8.6 GB")


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_a_shortage_that_no_guard_foresaw_is_a_message(cli, monkeypatch, error):
    monkeypatch.setattr("plylab.perft.counter.new_table", Mock(side_effect=error))
    done = cli("perft", "tictactoe", 3)
    assert (done.code, done.err[:21]) == (2, "error: memory ran out")


def test_a_frontier_asks_before_it_grows(monkeypatch):
    monkeypatch.setattr("plylab.memory.available_bytes", lambda: 5 * MB)
    with pytest.raises(InputError, match=r"listing the positions at ply \d+ needs about"):
        distinct_positions("connect4", 11)
