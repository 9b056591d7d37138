"""Words, sentences, the tokenizer of the text metrics, and the tasks' normalisations."""
