"""Text to claims with spans: tokens, then phrases, attachment, meaning and resolution."""
