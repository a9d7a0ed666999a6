"""Game-tree search, written once for every game: one short kernel an algorithm.

Read `minimax`, `alphabeta`, `table`, `pvs`, `mtdf` and `deepening`, in that order, and then `engine` or
`dice`. Each differs from the one before by one technique. docs/search.md walks through them.
"""
