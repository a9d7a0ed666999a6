import signal
import subprocess
import sys
from pathlib import Path

import pytest

from plylab import InputError, play_match
from plylab.arena import schedule

EXAMPLES = Path(__file__).parents[2] / "examples"
MB = 2**20


def run(tmp_path, script):
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_processes_started_afresh_play_the_same_games_and_need_no_main_guard(tmp_path):
    """As on macOS. A game of the script's own cannot be sent to them, so it gets forks."""
    (tmp_path / "agent.py").write_text(
        "import sys\ndef choose(turn, forked=True):\n"
        "  assert hasattr(sys, 'is_the_script') == forked\n  return turn.moves[0]"
    )
    script = f"""
import multiprocessing, sys, plylab
from plylab.games.tictactoe import TicTacToe
sys.is_the_script = True
class Mine(TicTacToe): pass
def games(game, forked, threads):
    agent = f"agent.py,forked={{forked}},name=A"
    return plylab.play_match(game, agent, "random", games=4, openings=[], threads=threads).games
cases = [("connect4", 2), ({str(EXAMPLES / "domineering.py")!r}, 1), (Mine(), 2)]
forked = [games(game, True, threads) for game, threads in cases]
multiprocessing.set_start_method("spawn")
print([games(game, not isinstance(game, str), threads) for game, threads in cases] == forked)
"""
    assert run(tmp_path, script) == "True\n"


def test_ctrl_c_as_a_search_returns_does_not_crash(tmp_path):
    script = f"""
import signal, plylab
from plylab.agents.base import make_agent
game = plylab.load_game("connect4")
agent = make_agent(game, "alphabeta:7")
agent.choose([game.start], 0)
signal.signal({int(signal.SIGALRM)}, signal.default_int_handler)
for _ in range(20):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.003)
        while True:
            agent.choose([game.start], 0)
    except KeyboardInterrupt:
        print(end=".")
"""
    assert run(tmp_path, script) == "." * 20


def test_the_tables_of_all_workers_are_counted_together(monkeypatch):
    workers = []
    monkeypatch.setattr(schedule, "usable_cores", lambda: 8)
    monkeypatch.setattr(schedule, "available_bytes", lambda _processes: 500 * MB)
    with pytest.raises(InputError, match=r"1\.7 GB of memory in 4 workers.*threads of at most 1"):
        play_match("connect4", "table:2,hash=200", "table:1,hash=200", threads=4)
    in_order = schedule.in_order
    monkeypatch.setattr(schedule, "in_order", lambda *given: workers.append(given[2]) or in_order(*given))
    for megabytes in (30, 100):
        play_match("connect4", f"table:2,hash={megabytes}", f"table:1,hash={megabytes}", games=8)
    assert workers == [3, 1]
