"""Rival methods, kept for comparison."""
