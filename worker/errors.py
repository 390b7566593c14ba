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


class ReferralError(TriageError):
    """A referral was not taken, because it is not clear which case it is."""


class ConflictError(ReferralError):
    """The case id is known, for another patient."""


class UnknownCaseError(TriageError):
    """No case has this id."""
