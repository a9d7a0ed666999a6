"""Minimax with no pruning, no table and no ordering."""

WON = 30_000


def sign(position, move):
    """Of a child's value, for the side that moved."""
    return 1 if hasattr(position, "moves_again") and position.moves_again(move) else -1


def minimax(game, position, depth, heuristic=0, ply=0):
    """The value for the side to move, with a win `ply` plies from the root worth `WON - ply`."""
    moves = game.legal_moves(position)
    if not moves:
        return position.outcome() * (WON - ply)
    if depth == 0:
        return position.evaluate(heuristic)
    return max(
        sign(position, move) * minimax(game, game.play(position, move), depth - 1, heuristic, ply + 1)
        for move in moves
    )


def solve_all(game):
    """The value of every position that the game can reach."""
    values = {}

    def solve(position):
        if position not in values:
            children = [
                sign(position, move) * solve(game.play(position, move)) for move in game.legal_moves(position)
            ]
            best = max(children, default=0)
            values[position] = best - (best > 0) + (best < 0) if children else position.outcome() * WON
        return values[position]

    solve(game.start)
    return values
