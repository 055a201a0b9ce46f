"""The default analyst. It knows no game, and works from the real rules alone."""

from affray.search.solved import solve_exactly as solve_exactly
