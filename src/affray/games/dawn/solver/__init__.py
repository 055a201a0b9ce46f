"""Dawn's conflicts as a Markov decision process: the party chooses, and the opponents follow a script.

`analyst` picks the method:
- `value_iteration` gives best play, up to 25 million pairs of a state and a move. `forward_pass` finds its toll.
- `lookahead` gives good play at any size, one ply deep, to the score in `heuristic`.
- `monte_carlo` samples any of the `players`.

A state is a `Standing` (`model`). Its `Front`, which is the opposition and whose turn it is, keys a dict. The rest
indexes an array of shape [banked opportunities, first fighter, second fighter, ...] (`transitions.Space`), and a
fighter's axis runs over their gear, then their complication, then their CP.
"""
