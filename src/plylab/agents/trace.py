"""Draws a small search as a tree.

The kernels' own source runs as plain Python, with a recorder around each recursive call. So the picture
shows the real search, and the compiled search holds no tracing code at all.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from inspect import unwrap
from types import FunctionType
from typing import Any

from plylab.agents.searcher import Searcher
from plylab.agents.spec import AgentSpec
from plylab.errors import InputError
from plylab.games.protocol import Game, Position
from plylab.search.deepening import deepen
from plylab.search.quiescence import horizon_score, quiesce
from plylab.search.score import INFINITY, Score, is_decisive, plies_to_end
from plylab.search.state import NO_MOVE, State

MAX_TRACED_NODES = 2000
_LEGEND = (
    "move [alpha, beta] value, as seen by the side to move after it. "
    "'<=' and '>=' mark bounds; win@3 is a win 3 plies from the root."
)


@dataclass
class _Node:
    position: Position
    move: int
    depth: int
    ply: int
    alpha: int
    beta: int
    value: int | None = None
    """None if the search was broken off."""
    table_hit: bool = False
    is_quiescent: bool = False
    children: list["_Node"] = field(default_factory=list)


class TracingSearcher(Searcher):
    def __init__(self, game: Game, spec: AgentSpec) -> None:
        super().__init__(game, spec)
        if spec.budget.seconds is not None:
            raise InputError("a trace needs a depth or a node budget: tracing would use up the time")
        self._top = _Node(game.start, NO_MOVE, depth=0, ply=-1, alpha=0, beta=0)
        self._open = [self._top]

    def tree(self) -> str:
        """One tree for each search from the root so far."""
        lines = [_LEGEND]
        for root in self._top.children:
            lines += ["", f"depth {root.depth} {self._describe(root)}", *self._branches(root, "")]
        return "\n".join(lines)

    def _prepared(self, kernel: Any) -> Any:
        if kernel is not self.algorithm.search:
            return _plain(kernel, {"deepen": _plain(deepen, {})})
        horizon = _plain(unwrap(horizon_score), {"quiesce": self._recorded(quiesce, {})})
        return self._recorded(
            kernel, {"horizon_score": horizon} if hasattr(self.game.start, "captures") else {}
        )

    def _recorded(self, kernel: Any, replacements: dict[str, Any]) -> Callable[..., Score[int]]:
        def search(
            state: State,
            position: Position,
            depth: int,
            ply: int,
            alpha: int = -INFINITY,
            beta: int = INFINITY,
        ) -> Score[int]:
            arguments = (state, position, depth, ply, alpha, beta)[: plain.__code__.co_argcount]
            if ply == self._open[-1].ply:  # the horizon hands its own node over to quiescence
                return plain(*arguments)
            if state.nodes > MAX_TRACED_NODES:
                raise InputError(f"a trace is limited to {MAX_TRACED_NODES:,} nodes: give a smaller budget")
            node, hits = (
                _Node(position, int(state.stack[ply - 1].move), depth, ply, alpha, beta),
                state.table_hits,
            )
            node.is_quiescent = kernel is quiesce
            self._open[-1].children.append(node)
            self._open.append(node)
            try:
                score = plain(*arguments)
            finally:
                self._open.pop()
            node.value, node.table_hit = int(score.value), state.table_hits > hits and not node.children
            return score

        plain = _plain(kernel, {**replacements, kernel.__name__: search})
        return search

    def _branches(self, node: _Node, indent: str) -> Iterator[str]:
        for child in node.children:
            fork, stem = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
            name = "(pass)" if child.move == NO_MOVE else self.game.move_name(node.position, child.move)
            yield f"{indent}{fork}{name} {self._describe(child)}"
            yield from self._branches(child, indent + stem)

    def _describe(self, node: _Node) -> str:
        window = f"[{_written(node.alpha)}, {_written(node.beta)}]"
        if node.value is None:
            return f"{window} broken off"
        relation = ">=" if node.value >= node.beta else "<=" if node.value <= node.alpha else "="
        return f"{window} {relation} {_written(node.value)}{self._remark(node, relation == '>=')}"

    def _remark(self, node: _Node, fails_high: bool) -> str:
        if node.table_hit:
            return "  table hit"
        moves = self.game.legal_moves(node.position)
        if not moves:
            return "  game over"
        if fails_high and node.depth > 0:
            skipped = len(set(moves) - {child.move for child in node.children})
            return f"  cutoff: {skipped} of {len(moves)} moves skipped"
        return "  quiescence" if node.is_quiescent else ""


def _plain(kernel: Any, replacements: dict[str, Any]) -> Callable[..., Any]:
    """The kernel's Python source, calling `replacements` in place of the functions of those names."""
    source = getattr(kernel, "py_func", kernel)
    return FunctionType(source.__code__, source.__globals__ | replacements)


def _written(value: int) -> str:
    if abs(value) == INFINITY:
        return "inf" if value > 0 else "-inf"
    if is_decisive(value):
        return f"{'win' if value > 0 else 'loss'}@{plies_to_end(value)}"
    return str(value)
