"""The one kind of error that is the user's to mend."""


class HarmonizeError(Exception):
    """A mistake in input or options. The message names the file, the place and the cure."""
