"""Game-tree search, written once for every game.

Read `values`, then `alphabeta`, which calls on `leaves`, `table`, `ordering` and `selective` in turn.
`root`, `deepening` and `searcher` drive it from Python, and `techniques` says which agent uses what.
Games with dice have `star`, driven by `chance`.
"""
