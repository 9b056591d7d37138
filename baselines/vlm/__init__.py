"""`ctxcap predict vlm`: a video-language model, run here or on a server."""
