"""SimpleGame, and all that it derives from a sheet, a table and some actions."""
