"""The Python client for a hospital's own system. It never imports torch.

with Client() as client:
    client.submit("A-1042", [Attachment("lesion.jpg", "dermoscopic")], age=71, site="nose")
"""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from worker.db.audit import local_user
from worker.db.entries import CaseDetails, SecondLook, WorklistEntry
from worker.db.worklist import read_case, read_second_looks, read_worklist
from worker.errors import ConflictError, ReferralError
from worker.intake.fields import storable
from worker.intake.referrals import Attachment, Referral, Source
from worker.intake.submission import Outcome, Receipt, submit_many
from worker.review.closure import set_closed
from worker.service import Service
from worker.settings import load_settings

__all__ = ["Attachment", "Client", "ConflictError", "Outcome", "Receipt", "Referral"]

Image = Attachment | Source


class Client:
    """Keyword arguments override the TRIAGE_ settings: `Client(database_url=...)`.

    Threads may share a client. Each process needs its own.
    """

    def __init__(self, **settings: Any) -> None:
        self.service = Service(load_settings(**settings))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.service.close()

    def submit(
        self, case_id: str, images: Image | list[Image] | tuple[Image, ...], **fields: object
    ) -> Receipt:
        """Returns once the case is committed, and raises if it was not taken. Safe to repeat.

        `fields` are the manifest's columns: `referred_at`, and those of `triage.context.Context`.
        Each takes a value of its own type, or text as a person would type it.
        """
        several = images if isinstance(images, list | tuple) else [images]
        attachments = [i if isinstance(i, Attachment) else Attachment(i) for i in several]
        name = "" if case_id is None else str(case_id)
        (answer,) = self.submit_many([Referral(name, attachments, [fields])])
        if isinstance(answer, ReferralError):
            raise answer
        return answer

    def submit_many(self, referrals: Sequence[Referral]) -> Iterator[Receipt | ReferralError]:
        """Submits as it is iterated, and yields each referral's answer once it is committed."""
        return submit_many(self.service, referrals)

    def worklist(self, limit: int | None = None) -> list[WorklistEntry]:
        """The open cases in reading order."""
        with self.service.database.reading() as connection:
            return read_worklist(connection, limit)

    def second_looks(self) -> list[SecondLook]:
        """Closed cases that now look more dangerous. Closing one again settles it."""
        return self.service.database.read(read_second_looks)

    def case(self, case_id: str) -> CaseDetails:
        """One case, open or closed, with its `assessments` and `history`."""
        with self.service.database.reading() as connection:
            return read_case(connection, storable(case_id.strip()))

    def close_case(self, case_id: str, reason: str | None = None) -> bool:
        """Takes a case off the list. False if it was closed already."""
        return self._set_closed(case_id, True, reason)

    def reopen_case(self, case_id: str, reason: str | None = None) -> bool:
        """Puts a closed case back in its place. False if it was open already."""
        return self._set_closed(case_id, False, reason)

    def _set_closed(self, case_id: str, closed: bool, reason: str | None) -> bool:
        case_id = storable(case_id.strip())
        return self.service.database.write(
            lambda c: set_closed(c, case_id, closed, reason, local_user())
        )
