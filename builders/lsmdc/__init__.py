"""LSMDC-Context: film clips, with the screenplay around each as its context."""
