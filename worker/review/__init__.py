"""What readers see of a case, and do with it."""
