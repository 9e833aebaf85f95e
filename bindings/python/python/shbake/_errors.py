"""Exceptions and warnings."""


class Error(Exception):
    """A job failed. The message names the file, the cause and the way out."""

    code: str = "io"
    """The kind of failure, as in a report: "corrupt", "ambiguous" and so on."""


class ArgumentError(Error, ValueError):
    """A keyword is unknown or out of range, or keywords cannot go together."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class MapWarning(UserWarning):
    """Something suspect about a job that still gave a result."""

    code: str = ""
    """Its kind, as in a report: "clipped", "bad-texels" and so on."""


def error_for(code: str, message: str) -> Error:
    error = {"invalid-argument": ArgumentError, "io": FileError}.get(code, Error)(message)
    error.code = code
    return error
