"""Pools, faces, exact weights and random sources. Nothing here knows a game."""
