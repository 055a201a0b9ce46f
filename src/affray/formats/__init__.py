"""Text, typed lines and workbooks as people write them, and the JSON that Affray gives back."""
