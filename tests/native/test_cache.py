"""Each way in which a compile cache can run the wrong code, tried across real processes."""

import os
import subprocess
import sys

import pytest

KERNEL = """
from plylab.native.jit import kernel

@kernel
def total(position, depth):
    return position.worth() if depth == 0 else total(position, depth - 1) + total(position, 0)
"""
GAME = """
from typing import NamedTuple
from plylab import position
from helper import BONUS, scaled

@position
class Spot(NamedTuple):
    height: int

    def worth(self):
        return scaled(self.height) + BONUS + {offset}
"""
HELPER = """
import os
from plylab import inline
BONUS = int(os.environ.get("BONUS", 0))

@inline
def scaled(height):
    return height * {factor}
"""
DRIVER = """
import importlib, sys
from kernels import total
values = [total(importlib.import_module(name).Spot(1), 2) for name in sys.argv[1:]]
print(values, sum(total.stats.cache_misses.values()))
"""
NO_FLOCK = """
import errno, fcntl
def flock(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")
fcntl.flock = flock
"""
KILLED = """
import os
from plylab.native.cache import KernelCache
KernelCache.save_overload = lambda *_: os.kill(os.getpid(), 9)
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.write(kernels=KERNEL, driver=DRIVER, helper=HELPER.format(factor=1))
        self.write(first=GAME.format(offset=0), second=GAME.format(offset=10))

    def write(self, **modules):
        for name, text in modules.items():
            (self.folder / f"{name}.py").write_text(text)

    def start(self, *games, **variables):
        environment = {**os.environ, "PLYLAB_CACHE_DIR": str(self.folder / "cache"), **variables}
        command = [sys.executable, "-B", "driver.py", *games]
        return subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True)

    def run(self, *games, **variables):
        """The values, then how many kernels had to be compiled."""
        return self.start(*games, **variables).communicate()[0].strip()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_classes_of_one_name_keep_their_own_code_and_load_without_each_other(project):
    assert project.run("first", "second") == "[3, 33] 2"
    (project.folder / "first.py").unlink()
    assert project.run("second") == "[33] 0"


def test_no_edit_goes_unnoticed(project):
    assert project.run("first") == "[3] 1"
    project.write(first=GAME.format(offset=1))
    assert project.run("first") == "[6] 1"
    project.write(helper=HELPER.format(factor=2))
    assert project.run("first") == "[9] 1"
    assert project.run("first", BONUS="1") == "[12] 1"


def test_processes_started_together_compile_once(project):
    processes = [project.start(game) for game in ("first", "second") * 2]
    outputs = sorted(process.communicate()[0].strip() for process in processes)
    assert outputs == ["[33] 0", "[33] 1", "[3] 0", "[3] 1"]


def test_a_damaged_file_is_compiled_again(project):
    project.run("first")
    [file] = (project.folder / "cache").glob("*.kernel")
    file.write_bytes(file.read_bytes()[:-9])
    assert project.run("first") == "[3] 1"
    assert project.run("first") == "[3] 0"


def test_another_processor_gets_its_own_code(project):
    project.run("first")
    assert project.run("first", NUMBA_CPU_NAME="generic") == "[3] 1"


@pytest.mark.parametrize("setting", ["NUMBA_OPT", "NUMBA_LOOP_VECTORIZE"])
def test_another_setting_of_the_compiler_gets_its_own_code(project, setting):
    project.run("first")
    assert project.run("first", **{setting: "0"}) == "[3] 1"


def test_another_llvmlite_gets_its_own_code(project):
    project.run("first")
    project.write(driver="import numba, llvmlite; llvmlite.__version__ += '.1'" + DRIVER)
    assert project.run("first") == "[3] 1"


@pytest.mark.parametrize("has_flock", [True, False])
def test_a_compile_that_was_killed_holds_nobody_up(project, has_flock):
    preamble = "" if has_flock else NO_FLOCK
    project.write(driver=preamble + KILLED + DRIVER)
    assert project.start("first").wait() == -9
    [lock] = (project.folder / "cache").glob("*.lock")
    lock.write_text("1\nanother-node\n")
    project.write(driver=preamble + DRIVER)
    assert project.run("first") == "[3] 1"


def test_an_unwritable_cache_costs_only_time(project):
    assert project.run("first", PLYLAB_CACHE_DIR=str(project.folder / "first.py" / "cache")) == "[3] 1"


def test_loading_leaves_the_compiler_unloaded(project):
    project.write(driver=DRIVER + "print('numba.np.linalg' in sys.modules)")
    cold, warm = (project.start("first").communicate()[0].split() for _ in range(2))
    assert (cold[0], cold[-1]) == ("[3]", "True")
    assert warm == ["[3]", "0", "False"]
