"""The worklist pages and the intake API."""
