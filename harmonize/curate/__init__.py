"""Dictionary work: scoring, finding what is missed, previewing edits, and the pages that show it."""
