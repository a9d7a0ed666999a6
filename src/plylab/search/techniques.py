"""Which techniques each agent uses. Every agent adds one to the agent before it."""

from dataclasses import dataclass, replace

from plylab.agents.spec import ENGINE_SWITCHES, AgentSpec
from plylab.games.protocol import Game

_FORWARD_PRUNING = ("extensions", "null_move", "reductions", "futility")


@dataclass(frozen=True)
class Techniques:
    pruning: bool = False
    table: bool = False
    best_first: bool = False
    """Deepen one ply at a time, and in each position start with the move that was best last time."""
    sorting: bool = False
    """Sort children by their value in the table, or else by their evaluation."""
    scouting: bool = False
    mtdf: bool = False
    quiescence: bool = False
    hints: bool = False
    """Order moves without playing them: by the game's hints, killers and history."""
    killers: bool = False
    history: bool = False
    extensions: bool = False
    null_move: bool = False
    reductions: bool = False
    futility: bool = False

    @property
    def selective(self) -> bool:
        """Whether the value may differ from minimax's at the same depth."""
        return any(getattr(self, name) for name in _FORWARD_PRUNING)

    def full_width(self) -> "Techniques":
        return replace(self, **dict.fromkeys(_FORWARD_PRUNING, False))


_MINIMAX = Techniques()
_ALPHABETA = replace(_MINIMAX, pruning=True)
_TABLE = replace(_ALPHABETA, table=True)
_DEEPENING = replace(_TABLE, best_first=True)
_ORDERED = replace(_DEEPENING, sorting=True)
_PVS = replace(_ORDERED, scouting=True)
_AGENTS = {
    "minimax": _MINIMAX,
    "alphabeta": _ALPHABETA,
    "table": _TABLE,
    "deepening": _DEEPENING,
    "ordered": _ORDERED,
    "pvs": _PVS,
    "mtdf": replace(_ORDERED, mtdf=True),
    "engine": replace(_PVS, hints=True),
}


def techniques_of(spec: AgentSpec, game: Game) -> Techniques:
    """The agent's techniques, less those that its options switch off or the game has no hooks for."""
    has_captures = hasattr(game.start, "captures")
    chosen = replace(_AGENTS[spec.name], quiescence=has_captures and spec.options.get("quiescence", True))
    if spec.options.get("hash") == 0:
        chosen = replace(chosen, table=False)
    if spec.name == "engine":
        switches = {name: spec.options.get(name, True) for name in ENGINE_SWITCHES}
        chosen = replace(chosen, sorting=not hasattr(game.start, "move_hint"), **switches)
    return chosen if has_captures else chosen.full_width()
