import io
from itertools import islice

from rich.console import Console

from plylab.pipeline.kernel_log import KernelLog
from plylab.pipeline.progress import Progress
from plylab.pipeline.schedule import Schedule, Step


def job(name, seconds, kernel, study="study"):
    return Step(study, name, seconds, frozenset([kernel]), rank=2)


def start(schedule, count):
    started = []
    for step in islice(schedule.preferred(set(schedule.waiting)), count):
        schedule.start(step)
        started.append(step)
    return started


def names(steps):
    return [step.name for step in steps]


def test_each_kernel_is_compiled_by_its_shortest_job_while_other_work_goes_on():
    steps = [job(f"{kernel}{size}", size, kernel) for kernel in "ab" for size in (1, 2, 3, 4, 5)]
    schedule = Schedule(2, set(steps))
    first = start(schedule, 2)
    assert names(first) == ["a1", "b1"]
    schedule.finish(first[1])
    assert names(start(schedule, 4)) == ["b5", "b4", "b3", "b2"]
    assert names(start(schedule, 1)) == ["a5"]  # nothing else is left


def test_views_go_first_and_then_a_job_that_would_end_last():
    steps = [job("short", 1, "a"), job("long", 30, "a"), job("next", 2, "a"), Step("other", "page", 2)]
    assert names(start(Schedule(4, set(steps)), 3)) == ["page", "long", "short"]


def test_the_time_left_follows_the_pace_of_the_jobs_so_far(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("plylab.pipeline.progress.time.monotonic", lambda: clock[0])
    steps = [job(str(number), 10, "a") for number in range(20)]
    progress = Progress(Console(file=io.StringIO()), ["study"], steps, cores=1)
    assert 200 <= progress.seconds_left() <= 210
    for step in steps[:10]:
        progress.start(step)
        clock[0] += 30 + 100 * (step is steps[0])  # the first one compiles
        progress.finish(step)
    assert 280 <= progress.seconds_left() <= 300


def test_a_terminal_shows_each_study_and_a_job_name_as_it_is():
    screen = io.StringIO()
    steps = [job("[bold]bot{2}.py", 1, "a", "chess"), job("b", 1, "b", "dice")]
    progress = Progress(
        Console(file=screen, force_interactive=True, force_terminal=True), ["dice", "chess"], steps, 2
    )
    progress.start(steps[0])
    progress.open()
    progress.close()
    shown = screen.getvalue()
    assert shown.index("dice") < shown.index("chess") < shown.index("[bold]bot{2}.py") < shown.index("s left")


def test_a_kernel_is_charged_its_own_compiling_and_not_that_of_one_it_calls(tmp_path, monkeypatch):
    clock = iter([0, 1, 5, 7, 9])
    monkeypatch.setattr("plylab.pipeline.kernel_log.time.process_time", lambda: next(clock))
    (tmp_path / "found-1.kernel").touch()
    log = KernelLog()
    for name in ("outer-1.kernel", "inner-1.kernel", ".inner-1.kernel.0.tmp", ".outer-1.kernel.0.tmp"):
        log.opened(str(tmp_path / name), writing=name.endswith("tmp"))
    log.opened(str(tmp_path / "found-1.kernel"), writing=False)
    assert log.seconds == {"outer-1": 3, "inner-1": 4, "found-1": 0}
