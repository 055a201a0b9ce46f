"""Solving and simulating fights and hunts. Small tables come from the real rules, and arrays combine them."""
