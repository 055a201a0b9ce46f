"""Questions about whole conflicts: solve, advise, simulate and sweep. Nothing here knows a game."""
