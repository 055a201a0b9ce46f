"""The book's rules: numbers in and numbers out, with no forms and no narration."""
