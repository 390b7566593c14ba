"""The service's failures, each with a message that names the cause in one line."""

from triage.errors import TriageError


class SettingsError(TriageError):
    """A TRIAGE_ variable is wrong, or missing for this command."""


class DatabaseError(TriageError):
    """The database cannot be reached, or refused the work. Nothing of it was committed."""


class SchemaError(TriageError):
    """The database's schema is not the one that this release uses."""


class StorageError(TriageError):
    """The image store cannot be read or written. It says nothing about the image."""


class LostFileError(StorageError):
    """The store answers, but one file in it is missing or has changed."""


class ReferralError(TriageError):
    """A referral was not taken, because it is not clear which case it is."""


class ConflictError(ReferralError):
    """The case id is known, for another patient."""


class UnknownCaseError(TriageError):
    """No case has this id."""

    def __init__(self, case_id: str) -> None:
        super().__init__(f"there is no case {case_id!r}")


class ReviewError(TriageError):
    """A reader's decision was not saved: it is incomplete, or the case has moved on."""


class AccountError(TriageError):
    """An account, password or token cannot be made or changed as asked."""


class LoginError(TriageError):
    """The name or the password is wrong. It never says which."""


class ThrottledError(LoginError):
    """There have been too many failed logins lately."""


class ModelError(TriageError):
    """The database has no such model, or it cannot take that role."""
