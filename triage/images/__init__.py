"""Turning the files that referrers send into sRGB pixels."""
