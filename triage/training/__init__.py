"""Fitting and calibrating a model on labelled folders."""
