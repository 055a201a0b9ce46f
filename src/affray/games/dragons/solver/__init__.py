"""A conflict of dragons as a turn-based stochastic game. Whoever has the most Energy acts, so no state holds a turn.

`analyst` reads the table into a `snapshot`, and picks the method:
- `backward_induction` solves a duel of attacks, up to 1.5 million pairs of Energies. Where Energy bounces,
  `strategy_iteration` takes over, and values each pair of strategies as a `markov_chain`.
- `interval_iteration` solves a small melee, or a duel with Escapes: about two against one.
- `lookahead` gives good play for up to 20 dragons, one ply deep, to the value in `heuristic`.
- `monte_carlo` samples any of these, and ordinary play at any size.
"""
