"""Campaigns: the log, undo, seats and what each may see, and the SQLite store."""
