"""One reader for each input format. Each turns its files into batches of records."""
