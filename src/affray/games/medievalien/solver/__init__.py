"""Fights and hunts as Markov decision processes: only the knights choose. `factors` tabulates the real rules.

`analyst` picks the method:
- `fight_induction` solves a fight in plain play by backward induction, up to 48 million states.
- `team_policy_iteration` solves one under tactics, where tending makes cycles, up to 1.5 million deeds.
- `hunt_induction` solves a hunt, up to 8 million states, on top of its solved Showdowns.
- `fight_runs`, `team_runs` and `hunt_runs` are Monte Carlo for each, on arrays of [seat, run].

Each `_states` module numbers its solver's states. A knight's `seat` is their place in the order, a `condition` is one
way that their Attributes can stand, and a `rung` is a class of conditions that fight alike.
"""
