"""Ranking metrics and the protocols that use them."""
