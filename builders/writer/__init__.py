"""The one way from a builder's rows to a dataset folder."""
