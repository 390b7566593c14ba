"""Pixels in, findings out. This library knows no queue, database or HTTP."""
