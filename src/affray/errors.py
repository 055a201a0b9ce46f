"""Every refusal is one of these. Its message names the cause and the fix, and nothing has changed."""

from collections.abc import Iterable


class AffrayError(Exception):
    """The base of every error that Affray raises on purpose."""


class Malformed(AffrayError, ValueError):
    """Input that cannot be read, such as a d7 or a face of 9 on a d8."""


class Unknown(Malformed):
    """A word that names nothing here."""


class Ambiguous(Malformed):
    """A word that could name several things."""


class Missing(Malformed):
    """A move that lacks a value; `key` says which."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


class TooLarge(Malformed):
    """Input beyond one of the stated limits."""


class BadFile(Malformed):
    """A file with one or more problems, each a sentence that says where."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Illegal(AffrayError):
    """A well-formed move that the rules do not allow now."""


class Forbidden(AffrayError):
    """A command that belongs to another seat."""


class Stale(AffrayError):
    """A command made on a view of the table that has since changed under it."""


class StorageError(AffrayError):
    """Saved campaigns could not be read or written."""


class Unavailable(AffrayError):
    """Something outside Affray is missing, such as an extra or a scheduler."""
