"""What an exact solver reports."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Solution:
    outcome: int
    """`WIN`, `DRAW` or `LOSS` for the side to move."""
    best_moves: tuple[int, ...]
    score: int | None = None
    """A finer value than `outcome`, where the game has one."""
    move_scores: dict[int, int] = field(default_factory=dict)
    mate_in: int | None = None
    """Moves to the end of a won game, or minus those of a lost one, where the solver knows them."""
