import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from plylab.agents import uci as uci_agent
from plylab.agents.base import make_agent
from plylab.agents.engine_process import EngineError, EngineProcess
from plylab.arena.match import play_match
from plylab.errors import InputError
from plylab.games.chess.game import Chess

GAME = Chess()


def choose(spec, position=None, moves=None):
    history = GAME.history(position, moves)
    with closing(make_agent(GAME, spec)) as agent:
        agent.new_game()
        result = agent.choose(history, 0)
    return GAME.move_name(history[-1], result.move), result


def python(code):
    return shlex.join([sys.executable, "-c", code])


def test_reads_the_move_and_figures(stockfish):
    move, result = choose(f"uci:6,cmd={stockfish}", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert (move, result.mate_in, result.depth) == ("a1a8", 1, 6)
    assert result.nodes > 0
    assert result.principal_variation == (result.move,)


def test_engine_is_told_the_moves_so_it_sees_repetition(stockfish):
    lost = "6nk/8/8/8/8/8/8/KQ6 w - - 0 1"
    move, result = choose(f"uci:6,cmd={stockfish}", lost, "b1c1 g8f6 c1b1 f6g8 b1c1 g8f6 c1b1")
    assert (move, result.value) == ("f6g8", 0)


def test_chess960_castling(stockfish):
    move, _ = choose(f"uci:4,cmd={stockfish}", "4rkr1/4p1p1/8/8/8/8/8/6KR w H - 0 1")
    assert move == "g1h1"


def test_beats_random_moves_with_either_colour(stockfish):
    match = play_match("chess", f"uci:500n,cmd={stockfish}", "random", games=2, openings=[], threads=1)
    assert match.wins == 2


def test_path_with_a_space_needs_no_quotes(stockfish, tmp_path):
    link = tmp_path / "my engine"
    link.symlink_to(stockfish)
    assert choose(f"uci:10ms,cmd={link},elo=1500")[1].depth > 0


def test_elo_out_of_range(stockfish):
    with pytest.raises(InputError, match=r"takes an elo from \d+ to \d+, not 5"):
        choose(f"uci:1,cmd={stockfish},elo=5")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("uci:1", "needs a budget and a command"),
        ("uci,cmd=x", "needs a budget and a command"),
        ("uci:1,cmd=", "command is empty"),
        ("uci:1,cmd=./no-such-engine", "cannot start .* No such file"),
        ("uci:1,cmd='open", "no closing quotation"),
    ],
)
def test_bad_specs(spec, message):
    with pytest.raises(InputError, match=message):
        choose(spec)


def test_missing_abilities(faulty):
    with pytest.raises(InputError, match="no option UCI_Elo"):
        choose(f"uci:1,cmd={faulty('none')},elo=2000")
    with pytest.raises(InputError, match="does not play Chess960"):
        choose(f"uci:1,cmd={faulty('none')}", "4k3/8/8/8/8/8/8/6KR w H - 0 1")


def test_illegal_move(faulty):
    with pytest.raises(EngineError, match="'bestmove e2e5', which is not a legal move"):
        choose(f"uci:1,cmd={faulty('illegal-move')}")


def test_hanging_search(faulty, monkeypatch):
    monkeypatch.setattr(uci_agent, "UNTIMED_SECONDS", 0.2)
    with pytest.raises(EngineError, match="hangs: `bestmove` did not come"):
        choose(f"uci:2,cmd={faulty('hangs')}")


def test_no_shell_reads_the_command(tmp_path):
    words = f"$HOME ; touch {tmp_path / 'made'}"
    with closing(EngineProcess(f"{shutil.which('echo')} {words}")) as process:
        assert process.wait(process.uci.read_line(), "a line", 30) == words
    assert not (tmp_path / "made").exists()


def test_chatter_does_not_put_off_the_deadline():
    chatter = python("while True: print(1)")
    with closing(EngineProcess(chatter)) as process, pytest.raises(EngineError, match="hangs"):
        process.greet(0.2)


def test_closing_ends_a_program_that_ignores_quit():
    process = EngineProcess(python("import os, time; print(os.getpid(), flush=True); time.sleep(60)"))
    pid = int(process.wait(process.uci.read_line(), "its id", 30))
    process.close()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_closing_ends_the_children_of_a_wrapper_script():
    process = EngineProcess("sh -c 'sleep 60 & echo started; wait'")
    process.wait(process.uci.read_line(), "a line", 30)
    process.close()
    assert process.uci.returncode.done()  # which waits for every holder of the pipes


def test_an_engine_left_open_does_not_keep_python_from_exiting(faulty):
    code = f"from {EngineProcess.__module__} import EngineProcess as E; engine = E({faulty('none')!r})"
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert (finished.returncode, finished.stderr) == (0, b"")


def test_works_inside_a_running_event_loop_as_in_a_notebook(stockfish):
    async def cell():
        return choose(f"uci:2,cmd={stockfish}")[1].depth

    assert asyncio.run(cell()) == 2


def test_forked_workers_each_run_their_own_engine(stockfish):
    one, two = (play_match("chess", f"uci:2,cmd={stockfish}", "random", games=4, threads=n) for n in (1, 2))
    assert one.wins == 4
    assert [game.moves for game in one.games] == [game.moves for game in two.games]


def test_a_sloppy_engine_still_plays(faulty, capfd):
    move, result = choose(f"uci:1,cmd={faulty('sloppy')}")
    assert (move, result.value, result.principal_variation) == ("e2e4", 7, (result.move,))
    assert capfd.readouterr().err == ""


def test_options_after_a_malformed_one_are_seen(faulty):
    assert choose(f"uci:1,cmd={faulty('sloppy')},elo=1200")[0] == "e2e4"
    with pytest.raises(InputError, match="from 1000 to 2000, not 2500"):
        choose(f"uci:1,cmd={faulty('sloppy')},elo=2500")


@pytest.mark.parametrize(
    ("written", "move"),
    [("Nf3", "g1f3"), ("O-O ponder Kd8", "e1g1"), ("b8=N", "b7b8n"), ("b7b8Q", "b7b8q"), ("Ng1-h3", "g1h3")],
)
def test_a_best_move_in_algebraic_notation(faulty, written, move):
    engine = faulty(f"says info depth 3\nbestmove {written}")
    fen = "4k3/1P6/8/8/8/8/8/4K2R w K - 0 1" if move[0] != "g" else None
    played, result = choose(f"uci:1,cmd={engine}", fen)
    assert (played, result.depth) == (move, 3)


@pytest.mark.parametrize(("mate", "value"), [(1, 29_999), (3, 29_995), (-2, -29_996)])
def test_a_mate_has_the_value_that_our_own_searches_give_it(faulty, mate, value):
    engine = faulty(f"says info score mate {mate}\nbestmove e2e4")
    result = choose(f"uci:1,cmd={engine}")[1]
    assert (result.mate_in, result.value) == (mate, value)


def test_death_in_a_search_gives_the_last_words(faulty):
    with pytest.raises(EngineError, match=r"status 1 before `bestmove`\. It said: 'assertion failed"):
        choose(f"uci:2,cmd={faulty('dies')}")


def test_a_last_line_needs_no_end():
    with closing(EngineProcess("printf 400")) as process:
        assert process.wait(process.uci.read_line(), "a line", 30) == "400"
