"""Reading a dataset folder: its manifest, its rows and the frames of its videos."""
