"""Whole experiments: many models, seeds and controls in one command, and the tables of a paper."""
