"""MedievAlien, by Mana Project Studio, as its preview of the core rules gives it."""
