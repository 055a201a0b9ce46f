"""The book, one file for each idea."""
