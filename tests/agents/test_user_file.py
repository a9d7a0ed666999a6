import random
from pathlib import Path

import pytest

from plylab.arena.match import play_match
from plylab.errors import PlylabError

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
    assert (printed.out, printed.err.splitlines()[0]) == ("", "3 True 2.0 Hi")


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("source", "options", "complaint"),
    [
        ("def choose(turn): return 99", "", r"choose\(\) returned 99"),
        ("def choose(turn): pass", "", "returned None"),
        ("def choose(turn): return 'e2e4'", "", "returned 'e2e4'"),
        ("def choose(turn):\n    return 1 / 0", "", "line 2: ZeroDivisionError"),
        ("def choose(turn):\n    raise SystemExit", "", "line 2: SystemExit"),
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
