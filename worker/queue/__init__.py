"""From a waiting job to a committed assessment."""
