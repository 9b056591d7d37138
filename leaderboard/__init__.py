"""Predictions to a ranked table."""
