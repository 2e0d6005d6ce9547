"""Attributes, value sets, and the dictionaries that define them."""
