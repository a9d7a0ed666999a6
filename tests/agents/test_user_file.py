import multiprocessing
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from plylab.arena.best import best_move
from plylab.arena.match import play_match
from plylab.arena.play import play_game
from plylab.errors import PlylabError
from plylab.pipeline.loaded import Observer

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_agent.py"


@pytest.fixture
def agent(tmp_path):
    def write(source):
        (tmp_path / "My Agent.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
        return str(tmp_path / "My Agent.py")

    return write


def match(spec, **options):
    return play_match("tictactoe", spec, "random", **{"games": 6, "openings": [], "threads": 1} | options)


def test_the_example_beats_random_play():
    result = match(f"{EXAMPLE},playouts=10", games=60)
    assert result.elo_low > 0
    assert result.agents[0].ms_per_move > 0


def test_an_agent_with_state_and_randomness_plays_the_same_games_on_any_number_of_cores(agent):
    file = agent(
        "import random, numpy\ncalls = [random.randrange(9)]\n"
        "def choose(turn):\n"
        "    calls[0] += random.randrange(9) + numpy.random.randint(9)\n"
        "    return turn.moves[calls[0] % len(turn.moves)]\n"
    )
    before = random.getstate()
    assert match(file, games=12).games == match(file, games=12, threads=3).games
    assert random.getstate() == before


def test_an_agent_gets_its_budget_and_typed_options_and_may_name_its_move(agent, capsys):
    file = agent(
        "def choose(turn, last=False, rate=0.5, word='a'):\n"
        "    print(turn.budget.depth, last, rate, word)\n"
        "    return turn.game.move_name(turn.position, turn.moves[-last])\n"
    )
    assert match(f"{file}:3,Last=on,rate=2,word=Hi", games=1).games[0].moves[0] == "8"
    printed = capsys.readouterr()
    assert (printed.out, printed.err.splitlines()[0]) == (
        "",
        f"[{file}:3,Last=on,rate=2,word=Hi] 3 True 2.0 Hi",
    )


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("source", "options", "complaint"),
    [
        ("def choose(turn): return 99", "", r"choose\(\) returned 99"),
        ("def choose(turn): pass", "", "returned None"),
        ("def choose(turn): return 'e2e4'", "", "returned 'e2e4'"),
        ("def choose(turn):\n    return 1 / 0", "", "line 2: ZeroDivisionError"),
        ("def choose(turn):\n    raise SystemExit", "", "line 2: SystemExit"),
        ("import plylab\ndef choose(turn): return plylab.SearchResult(0, nodes='x')", "", "ValueError"),
        ("def choose(turn)", "", "line 1: SyntaxError"),
        ("import no_such_package", "", "line 1: ModuleNotFoundError"),
        ("def pick(turn): pass", "", "must define a function choose"),
        ("def choose(game, position): pass", "", "must take a turn"),
        ("def choose(turn, depth=1): pass", ",dept=2", "Did you mean 'depth'"),
        ("def choose(turn, depth=1): pass", ",depth=x", "option depth"),
        ("def choose(turn): pass", ",timeout=5", "timeout must be a time"),
        ("while True: pass", ",timeout=50ms", "no answer within 0.05 s"),
        (
            "def choose(turn):\n  while True:\n    try: sum(range(999))\n    except Exception: pass",
            ",timeout=200ms",
            "no answer within",
        ),
    ],
)
def test_a_faulty_agent_gets_a_clear_error(agent, source, options, complaint, threads):
    with pytest.raises(PlylabError, match=complaint):
        match(agent(source) + options, threads=threads)


def test_an_agent_that_ends_its_process_does_not_hang_the_match(agent):
    with pytest.raises(PlylabError, match="worker process died"):
        match(agent("import os\ndef choose(turn): os._exit(1)"), threads=2)


STUBBORN = "def choose(turn):\n  while True:\n    try:\n      while True: pass\n    except: pass"
CRASH = "import ctypes, faulthandler\ndef choose(turn):\n  faulthandler.disable()\n  ctypes.string_at(0)"
STUCK_IN_C = "def choose(turn):\n  return sum(range(10**15))"
DEAF = "import signal, time\ndef choose(turn):\n  signal.alarm(0)\n  time.sleep(999)"
USES = {
    "one thread": match,
    "two threads": lambda spec: match(spec, threads=2),
    "best": lambda spec: best_move("tictactoe", spec),
    "play": lambda spec: play_game("tictactoe", spec, "random"),
    "not the main thread": lambda spec: ThreadPoolExecutor().submit(match, spec).result(),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("source", [STUBBORN, STUCK_IN_C, DEAF], ids=["bare except", "C", "no alarm"])
def test_nothing_defeats_the_timeout(agent, source, use):
    with pytest.raises(PlylabError, match=r"no answer within 0\.2 s"):
        USES[use](agent(source) + ",timeout=200ms")
    assert not multiprocessing.active_children()


def test_a_crash_names_the_agent(agent):
    with pytest.raises(PlylabError, match=r"My Agent.py crashed \(Segmentation fault"):
        match(agent(CRASH))


def test_output_is_labelled_and_capped_even_from_c(agent, capfd):
    source = "import os\ndef choose(turn):\n  os.write(1, b'low\\n')\n  print('x' * 50 + '\\n', 'y' * 10**6)"
    match(agent(f"{source}\n  return turn.moves[0]") + ",name=Ada")
    out, err = capfd.readouterr()
    assert (out, err.splitlines()[:2]) == ("", ["[Ada] low", "[Ada] " + "x" * 50])
    assert err.splitlines()[3:] == ["[Ada] (prints too much: the rest is not shown)"]
    assert len(err) < 21_000


def test_an_agent_may_start_processes_and_take_its_name_as_an_option(agent):
    file = agent(
        "import multiprocessing\ndef choose(turn, name=''):\n"
        "  child = multiprocessing.Process(target=print)\n  child.start()\n  child.join()\n"
        "  return turn.moves[0] if name == 'Ada L.' else None"
    )
    assert match(f"{file},name=Ada L.", games=2, threads=2).first == "Ada L."


def test_with_no_timeout_the_agent_runs_in_this_process(agent):
    file = agent(
        f"import os\ndef choose(turn):\n  assert os.getpid() == {os.getpid()}\n  return turn.moves[0]"
    )
    assert len(match(f"{file},timeout=off").games) == 6


def test_a_job_hears_of_the_files_that_an_agent_uses(agent, tmp_path):
    (tmp_path / "helper_of_mine.py").write_text("FIRST = 0")
    (tmp_path / "weights.txt").write_text("0")
    file = agent(
        "import helper_of_mine, pathlib\nweights = pathlib.Path(__file__).with_name('weights.txt')\n"
        "def choose(turn): return turn.moves[int(weights.read_text())]"
    )
    with Observer() as observer:
        match(file)
    used = {Path(name).name for name in observer.save(tmp_path / "results")["files"]}
    assert {"My Agent.py", "helper_of_mine.py", "weights.txt"} <= used
