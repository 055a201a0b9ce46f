"""The live table that every face stands on. It starts no server, thread or process: it is given a `Runner`."""
