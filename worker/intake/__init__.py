"""From what referrers send to cases on the list."""
