"""Search with chance nodes: `expectimax`, and Ballard's `star1` and `star2`, which prune the rolls.

Values run from `LOSS` (-1) to `WIN` (1) for the side to move. Depth counts moves, never rolls.
"""
