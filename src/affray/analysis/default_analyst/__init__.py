"""The default analyst. It knows no game, and works from the real rules alone."""

from affray.analysis.default_analyst.best_play import solve_exactly as solve_exactly
