"""Measuring a model on a labelled folder, and reporting it."""
