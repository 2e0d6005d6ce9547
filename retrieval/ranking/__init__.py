"""Ranking a gallery and judging the result. Training, evaluation and search all build on it."""
