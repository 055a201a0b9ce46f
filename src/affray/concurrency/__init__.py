"""The threads and worker processes that the server and the bot give to their tables."""
