"""Second looks at the best candidates of a query."""
