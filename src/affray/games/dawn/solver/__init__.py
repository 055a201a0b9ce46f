"""The fast paths to a whole conflict's odds."""
