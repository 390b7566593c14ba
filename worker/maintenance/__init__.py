"""Keeping stored cases up to date, ending them, and watching the service."""
