"""The encoders, the heads on them, and their checkpoints."""
