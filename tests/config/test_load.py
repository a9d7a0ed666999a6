from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plylab import InputError
from plylab.pipeline.config.load import merge_files, validate
from plylab.pipeline.config.model import STUDIES
from plylab.pipeline.plan import Plan

SHIPPED = Path(__file__).parents[2] / "config"
CLEAN = "stones:\n  largest_pile: 1000000\n  rules: [divisors]\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("configs")

    def read(*texts, **overrides):
        files = [folder / f"{index}.yaml" for index in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_bytes(text.encode())
        return validate(*merge_files(files, overrides))

    return read


@pytest.mark.parametrize("name", ["config", "quick", "full"])
def test_the_shipped_configs_plan_jobs_with_distinct_names_for_every_study(name):
    plan = Plan([SHIPPED / "config.yaml", SHIPPED / f"{name}.yaml"])
    assert sorted(plan.studies) == list(STUDIES)
    for jobs in plan.jobs.values():
        assert len({stem.partition(".")[0] for stem in jobs}) == len(jobs) > 0


def test_the_default_config_shows_every_key():
    settings, _ = merge_files([SHIPPED / "config.yaml"])
    for name, study in validate(settings).studies.items():
        assert set(type(study).model_fields) == set(settings[name]), name


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("1000000", "1e6"),
        CLEAN.replace("1000000", "10^6"),
        CLEAN.replace("1000000", "1_000_000"),
        CLEAN.replace("[divisors]", "divisors"),
        CLEAN.replace("[divisors]", "[divisors, Divisors]"),
        CLEAN.replace(": ", ":\t"),
        CLEAN.upper(),
        "\ufeff# mine\r\n\r\n" + CLEAN.replace("\n", "\r\n"),
    ],
)
def test_a_config_as_people_type_it_reads_like_a_clean_one(load, typed):
    assert load(typed) == load(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stnoes:\n  largest_pile: 10", r"line 1: stnoes: unknown key .* Did you mean 'stones'"),
        (CLEAN + "  play: normal", r"0.yaml, line 4: stones.play: unknown key .* Did you mean 'plays'"),
        (CLEAN + "  plays:\n  - misere\n  - nromal", r"line 6: stones.plays\[1\]: .* Did you mean 'normal'"),
        (CLEAN + "  Rules: [squares]", r"line 4: 'rules' is set twice; it already stands in .* line 3"),
        (CLEAN.replace("  rules", "\trules"), "line 3: indent with spaces"),
        (
            CLEAN.replace("1000000", "1e30"),
            "line 2: stones.largest_pile: must be less than or equal to 10000000",
        ),
        (CLEAN.replace("1000000", "many"), "line 2: stones.largest_pile: 'many' is not a whole number"),
        (CLEAN.replace("1000000", ""), "the value is missing"),
        ("stones: [1", "not valid YAML"),
        ("stones: maybe", "expected a block"),
        ("seed: &loop [*loop]", "nests more than"),
        ("results_dir: a{b}", "braces"),
        ("results_dir: ~no-such-user/results", "no home folder ~no-such-user"),
        (f"results_dir: {'a' * 300}", "too long"),
        (f"results_dir: {Path(__file__).as_posix()}/results", "test_load.py is a file"),
        ("seed: 1e19", "from 0 to 9,223,372,036,854,775,807"),
        ("stones:\n  largest_pile:10", "a space after each colon"),
        ("connect4:\n  ladder: off", r"empty its list with \[\]"),
        ("connect4:\n  agents: minimax: 4", "line 2: .* as in minimax:4"),
        ("connect4:\n  agents:\n    minimax: 4\n    table: 5", "start each line with a dash"),
        ("seed: 1\n---\nseed: 2", "expected a single document"),
    ],
)
def test_a_mistake_is_placed_and_explained(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_later_layers_merge_blocks_and_replace_lists(load):
    config = load(CLEAN + "coins:\nchomp:\n", "stones:\n  rules: squares\ncoins: off", seed=7, chomp="off")
    assert config == load(CLEAN.replace("divisors", "squares") + "seed: 7")


@given(st.text(alphabet=" \n\t:-[]{},&*#'\"1ex", max_size=30), st.sampled_from(["", "stones:\n  rules: "]))
def test_no_text_causes_anything_but_a_config_error(load, text, opening):
    try:
        config = load(opening + text)
    except InputError as error:
        assert ".yaml" in str(error)  # noqa: PT017 (either ending is right)
    else:
        assert set(config.studies) <= {"stones"}


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("connect4:\n  depths: 4, 5", "connect4:\n  depths: [4, 5]"),
        (
            "connect4:\n  agents: table,ordered,eval=lines",
            "connect4:\n  agents: [table, 'ordered,eval=lines']",
        ),
        ("solver:\n  agents: [ordered: 4,eval=lines]", "solver:\n  agents: ['ordered:4,eval=lines']"),
        ("estimation:\n  convergence:\n    budgets: 10,000", "estimation:\n  convergence: {budgets: [1e4]}"),
        ("stones:\n  rules: [1, 3, 4]", "stones:\n  rules: [[1, 3, 4]]"),
        ("stones:\n  rules: [{1, 3, 4}]", "stones:\n  rules: [[1, 3, 4]]"),
        ("chomp: {max_memory_gb: 10^2}", "chomp: {max_memory_gb: 100.0}"),
        ("connect4:\n  ladder:", "connect4:"),
        ("stones:\n  rules: 1,3,4", "stones:\n  rules: [[1, 3, 4]]"),
        ("own_games:\n  games: [Chomp:3 X 4, chomp:3x4]", "own_games:\n  games: chomp:3x4"),
        ("perft:\n  position: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", "perft:"),
    ],
)
def test_other_spellings_mean_the_same(load, typed, clean):
    assert load(typed) == load(clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("connect4: {agents: ['ordered:1000']}", r"agents\[0\]: .* at most depth 20"),
        ("connect4: {agents: ['minimax:1e14n']}", r"agents\[0\]: .* at most depth 9"),
        ("connect4: {agents: perfect, board: 8x7}", "perfect would take too long"),
        ("connect4: {board: 9x9}", "connect4.board: .* too large"),
        ("dice: {ladder: [random, star2]}", r"ladder\[1\]: star2 needs a budget of at most depth 5"),
        ("own_games: {agent: 'alphabeta:1000s'}", "own_games.agent: .* needs a budget"),
        ("own_games: {games: chess, agent: 'engine:2,eval=lines'}", "unknown evaluation 'lines'"),
        ("own_games: {games: 'connect4:99x99'}", r"games\[0\]: .* too large"),
        ("perft: {position: 4k3/4R3/8/8/8/8/8/4K3 w}", "perft.position: the side that is not to move"),
        ("chess: {horizon_position: R5k1/5ppp/8/8/8/8/8/4K3 b}", "already over"),
        ("perft: {depths: [8, 9, 10], units: 10000}", "perft: a study may have at most 20,000 jobs"),
        (f"results_dir: {Path(__file__).as_posix()}", "is a file"),
        ("tracking: {store: .}", "is a folder"),
    ],
)
def test_what_would_fail_or_never_end_is_refused_before_any_job(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_uri_as_the_store_draws_a_warning(load, caplog):
    load("tracking: {store: 'sqlite:///runs.db'}")
    assert "A URI belongs in MLFLOW_TRACKING_URI" in caplog.text


def test_a_mistake_is_placed_in_the_layer_that_made_it(load):
    with pytest.raises(InputError, match=r"1\.yaml, line 2: stones\.rules\[0\]"):
        load(CLEAN, "stones:\n  rules: sqares")
    with pytest.raises(InputError, match=r"1\.yaml, line 2: stones\.plays\[0\]"):
        load(CLEAN + "  plays: [normal]", "stones:\n  plays: {first: 1, second: 2}")
    with pytest.raises(InputError, match=r"^--config: stones\.largest_pile"):
        load(CLEAN, stones={"largest_pile": 1})


@pytest.mark.parametrize(
    "same",
    [
        ["minimax:2", "minimax:02", "MiniMax: 2.0"],
        ["ordered:1000n", "ordered:1e3n", "ordered:1_000n"],
        ["ordered:1ms", "ordered:0.001s", "ordered:1.0 ms"],
        ["pvs:2,hash=8,quiescence=off", "pvs:2,quiescence=no,hash=08"],
        ["pvs:2,ignore=0.00001", "pvs:2,ignore=.000010"],
    ],
)
def test_one_agent_in_several_spellings_counts_once(load, same):
    assert load("", solver={"agents": same}).studies["solver"].agents == (same[0],)


def test_one_game_in_several_spellings_counts_once(load):
    games = ["connect4:4x4", "Connect4:04 X 4", "coins:9", "coins:09"]
    assert load("", own_games={"games": games}).studies["own_games"].games == ("connect4:4x4", "coins:9")


@pytest.mark.parametrize("rules", ["[divisors, 1,3,4]", "divisors, 1, 3, 4", "[1, 3, squares, 4]"])
def test_loose_takes_among_other_rules_are_refused(load, rules):
    with pytest.raises(InputError, match=r"line 1: stones.rules: .*\[divisors, \[1, 3, 4\]\]"):
        load(f"stones: {{rules: {rules}}}" if "[" in rules else f"stones: {{rules: '{rules}'}}")


@pytest.mark.parametrize("key", ["results_dir", "reports_dir"])
def test_a_folder_that_snakemake_would_rewrite_is_refused(load, key):
    with pytest.raises(InputError, match="reads <b> in a path as a variable"):
        load(f"{key}: a<b>c")
    assert getattr(load(f"{key}: a<B>c<").general, key) == "a<B>c<"
