"""What people can do: fields, refusals and narration."""
