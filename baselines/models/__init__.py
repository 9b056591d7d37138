"""One model a file. In the shapes, B is the batch, N frames, I words or entities of the context, and T steps."""
