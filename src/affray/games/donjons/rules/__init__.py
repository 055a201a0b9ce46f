"""The book: numbers in and numbers out."""
