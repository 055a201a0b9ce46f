"""The shared table: a JSON API, a live channel, and pages that know no rules."""
