"""Failures whose message is written for the user and needs no traceback."""


class TriageError(Exception):
    """Something that the user can put right. The message names the cause in one line."""


class UnreadableImageError(TriageError):
    """The bytes are not a whole image that can be assessed. Trying again will not help."""


class TableError(TriageError):
    """A file cannot be read as the table that it should be."""


class NotTextError(TableError):
    """A file is in none of the encodings that a table may have."""


class NoHeaderError(TableError):
    """A file lacks the columns that were asked for, so it may be some other table."""

    def __init__(self, message: str, cells: set[str]) -> None:
        super().__init__(message)
        self.cells = cells
        """Those that were looked at."""


class BundleError(TriageError):
    """A model bundle is missing, damaged or untrained."""


class DeviceError(TriageError):
    """The device that was asked for cannot run the network. It says nothing about the images."""


def cause_of(error: BaseException) -> str:
    """Its first line. Later ones are a trace, or quote the data."""
    return str(error).partition("\n")[0] or type(error).__name__
