"""Dawn of the Merciless, published at dexgreenbright.com."""
