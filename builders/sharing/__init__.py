"""Looking at a dataset folder, checking it, publishing it, and making it again from its manifest."""
