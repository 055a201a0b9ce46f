"""What runs a game: positions, forms, typed lines, sight and saving. No game imports it."""
