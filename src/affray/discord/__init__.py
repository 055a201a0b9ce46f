"""The table in Discord: a face that knows no game, and draws the same views, forms and prompts as the page."""
