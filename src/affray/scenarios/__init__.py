"""Scenario files: finding, reading, checking, varying and writing them."""
