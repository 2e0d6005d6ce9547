"""A dataset on disk: opening, writing, staging, remote stores and older formats."""
