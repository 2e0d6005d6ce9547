"""Writing, opening, fusing, merging, validating and exporting datasets."""
