"""What people can do at the table: fields, refusals and narration."""
