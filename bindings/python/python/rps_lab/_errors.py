"""What the package raises and warns of."""


class Error(Exception):
    """A run could not be done. An exception in one of your own objects is raised as it is."""


class InputError(Error, ValueError):
    """A player, a file, a setting or a move is wrong."""


class RunWarning(UserWarning):
    """Something that you should know, but that does not stop the run."""
