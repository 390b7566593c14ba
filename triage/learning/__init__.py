"""Fitting, calibrating and measuring a model on a labelled folder."""
