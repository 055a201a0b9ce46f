"""Donjons & Dragoons, from the Jabberwocky Media blog."""
