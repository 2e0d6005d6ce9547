"""Contracts, agreement between sources, and the report."""
