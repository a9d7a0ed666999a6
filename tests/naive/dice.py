"""Backgammon's rules on lists, and expectimax, written as plainly as possible."""

from naive.search import sign
from plylab.games.protocol import MAX_EVALUATION


def counts(side):
    """Chequers on each point, from off (0) to the bar (25)."""
    return tuple(
        sum((word >> point & 1) << digit for digit, word in enumerate(side[:4])) for point in range(26)
    )


def _steps(mine, theirs, die):
    occupied = [point for point in range(1, 26) if mine[point]]
    for start in [25] if mine[25] else occupied:
        end = start - die
        if end <= 0 and (max(occupied) > 6 or (end < 0 and start < max(occupied))):
            continue
        if end > 0 and theirs[25 - end] > 1:
            continue
        moved, hit = list(mine), list(theirs)
        moved[start] -= 1
        moved[max(end, 0)] += 1
        if end > 0 and theirs[25 - end]:
            hit[25 - end] = 0
            hit[25] += 1
        yield tuple(moved), tuple(hit)


def results(mine, theirs, high, low):
    """Every (mine, theirs) that a legal play of the roll leads to."""
    for dice_orders in (
        [[[high] * steps] for steps in (4, 3, 2, 1)]
        if high == low
        else [[[high, low], [low, high]], [[high]], [[low]]]
    ):
        found = set()
        for dice in dice_orders:
            reached = {(mine, theirs)}
            for die in dice:
                reached = {after for before in reached for after in _steps(*before, die)}
            found |= reached
        if found:
            return found
    return {(mine, theirs)}


def expectimax(game, position, depth):
    """From -1 to 1, for the side to move."""
    if (result := game.result([position])) is not None:
        return result
    if depth == 0:
        return position.evaluate(0) / MAX_EVALUATION
    if rolls := game.rolls(position):
        return sum(chance * expectimax(game, rolled, depth) for rolled, chance in rolls)
    return max(
        sign(position, move) * expectimax(game, game.play(position, move), depth - 1)
        for move in game.legal_moves(position)
    )
