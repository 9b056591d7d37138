"""Reading videos and pictures with PyAV and NumPy alone. `dataset.frames` is the way in."""
