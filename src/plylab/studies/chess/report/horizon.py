"""The horizon effect on one position."""

import chess
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patheffects import Normal

from plylab.pipeline.report.answers import Answer
from plylab.pipeline.report.charts import BLUE, GREY, RED, Chart, legend_beside, new_figure
from plylab.pipeline.report.prose import code

_PAWN = 100
_PAWNS_IN_MATE = 15
_SQUARE_COLOURS = ListedColormap(["#c8c8c8", "#f4f4f4"])


def horizon(rows: pd.DataFrame) -> Answer:
    rows = rows.assign(
        believed=_pawns(rows["value"], rows["mate_in"]),
        judged=_pawns(rows["judged_value"], rows["judged_mate_in"]),
        played=rows["line"].str.split().str[0],
    )
    plain, quiet = (rows[rows["quiescence"] == on].set_index("depth") for on in (False, True))
    loss = quiet["judged"] - plain["judged"]
    # The deepest search that goes astray is the most telling, since depth alone did not save it.
    misled = loss.index[(loss >= 1) & (plain["believed"] - plain["judged"] >= 1)]
    depth = misled.max() if len(misled) else (plain["believed"] - plain["judged"]).abs().idxmax()
    blind, careful = plain.loc[depth], quiet.loc[depth]

    if len(misled):
        unseen = "" if pd.isna(blind["next_move"]) else f", one ply short of {code(blind['next_move'])}"
        verdict = (
            f"At depth {depth}, a search that stops dead falls for {code(blind['played'])}.\n\n"
            "It sees as far as "
            f"{code(blind['line'])}{unseen}, and scores that {_believed(blind)} (a pawn is 1); a much deeper "
            f"search values the move at {_judged(blind)}. With quiescence, which plays out the captures "
            f"before it judges, the same depth gives {code(careful['played'])}, worth {_judged(careful)}."
        )
    else:
        verdict = (
            f"This position does not show it: at no depth up to {plain.index.max()} does a search without "
            "quiescence overrate a move and lose a pawn by it. It is furthest out at depth "
            f"{depth}, where it scores {code(blind['played'])} {_believed(blind)} against a much deeper "
            f"search's {_judged(blind)}."
        )

    table = pd.DataFrame({"Depth": plain.index}, index=plain.index)
    for side, name in ((plain, "without"), (quiet, "with")):
        table[f"Move {name} quiescence"] = side["played"]
        table[f"Believed, {name}"] = side.apply(_believed, axis=1)
        table[f"Worth, {name}"] = side.apply(_judged, axis=1)
    method = (
        f"Position {code(blind['fen'])}. Both searches try every move that can matter, and count material "
        f"only. Values are in pawns for the side to move. A move's worth is what {code(blind['judge'])} "
        "finds after it, which is a better estimate and no proof."
    )
    chart = None
    if len(misled):
        title = f"At depth {depth}, a search without quiescence falls for {blind['played']}"
        figure, [axes] = new_figure(height=4)
        _draw_board(axes, blind["fen"], {RED: ("without quiescence", blind), BLUE: ("with it", careful)})
        chart = Chart("horizon", title, rows, figure)
    return Answer("What does a search miss beyond its horizon?", verdict, chart, table, method)


def _pawns(values: pd.Series, mates: pd.Series) -> pd.Series:
    mates = mates.astype(float)
    return (values.astype(float) / _PAWN).where(mates.isna(), _PAWNS_IN_MATE * mates / mates.abs())


def _believed(row: pd.Series) -> str:
    return _score(row["believed"], row["mate_in"])


def _judged(row: pd.Series) -> str:
    return _score(row["judged"], row["judged_mate_in"])


def _score(pawns: float, mate_in: float) -> str:
    if pd.isna(mate_in):
        return f"{pawns:+.1f}" if pawns else "0.0"
    return f"{'mate' if mate_in > 0 else 'mated'} in {abs(int(mate_in))}"


def _draw_board(axes: Axes, fen: str, arrows: dict[str, tuple[str, pd.Series]]) -> None:
    board = chess.Board(fen)
    axes.imshow([[(x + y) % 2 for x in range(8)] for y in range(8)], cmap=_SQUARE_COLOURS, origin="lower")
    for square, piece in board.piece_map().items():
        solid = chess.Piece(piece.piece_type, chess.BLACK).unicode_symbol()
        layers = [(solid, "white"), (piece.unicode_symbol(), "black")]
        for symbol, colour in layers:
            text = axes.text(*_centre(square), symbol, color=colour, size=23, ha="center", va="center")
            text.set_path_effects([Normal()])  # an outline in the SVG too, whatever fonts its reader has
    for colour, (name, row) in arrows.items():
        axes.plot([], [], color=colour, linewidth=2.5, label=f"{name}: {row['played']}, worth {_judged(row)}")
        move = chess.Move.from_uci(row["move"])
        style = {"arrowstyle": "-|>", "color": colour, "linewidth": 2.5, "alpha": 0.85}
        axes.annotate("", _centre(move.to_square), _centre(move.from_square), arrowprops=style)
    axes.set_xticks(range(8), chess.FILE_NAMES)
    axes.set_yticks(range(8), chess.RANK_NAMES)
    axes.tick_params(length=0, labelcolor=GREY)
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.set_anchor("W")
    legend_beside(axes, f"{chess.COLOR_NAMES[board.turn].title()} to move")


def _centre(square: int) -> tuple[int, int]:
    return chess.square_file(square), chess.square_rank(square)
