"""What models read: a dataset's rows as examples, their words, and files to pretrain on."""
