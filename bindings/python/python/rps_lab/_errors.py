"""The package's exceptions and warnings."""


class Error(Exception):
    """A run failed. An exception from one of your own objects is not wrapped in this, but raised unchanged."""


class InputError(Error, ValueError):
    """A player, a file, a setting or a move is wrong."""


class RunWarning(UserWarning):
    """Something that you should know, but that does not stop the run."""
