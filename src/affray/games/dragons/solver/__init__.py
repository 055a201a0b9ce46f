"""The fast paths to the odds of a whole conflict."""
