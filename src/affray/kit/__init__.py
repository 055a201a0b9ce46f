"""What every game is made of: moves, exchanges, prompts, events and rulings."""
