"""One model that finds a person by text, attributes or photo."""
