"""The Python client for a hospital's own system. It never imports torch.

with Client() as client:
    client.submit("A-1042", [Attachment("lesion.jpg", "dermoscopic")], age=71, site="nose")
"""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from worker.errors import ConflictError, ReferralError
from worker.intake.fields import storable
from worker.intake.referrals import Attachment, Referral, Source
from worker.intake.submission import Outcome, Receipt, submit
from worker.reading.closing import set_closed
from worker.settings import load_settings
from worker.store.audit import local_user
from worker.store.database import Entry
from worker.store.files import FileStore
from worker.store.schema import open_database
from worker.store.worklist import read_case, read_second_looks, read_worklist

if TYPE_CHECKING:
    from worker.doorbell import Doorbell

__all__ = ["Attachment", "Client", "ConflictError", "Outcome", "Receipt", "Referral"]

Image = Attachment | Source

# Transactions start small and double, so that workers need not wait for the first.
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 32, 256


class Client:
    """Keyword arguments override the TRIAGE_ settings: `Client(database_url=...)`.

    Threads may share a client. Each process needs its own.
    """

    def __init__(self, **settings: Any) -> None:
        self.settings = load_settings(**settings)
        self.database = open_database(self.settings.database)
        self.files = FileStore(self.settings.store_location, self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def submit(
        self,
        case_id: str,
        images: Image | list[Image] | tuple[Image, ...],
        *,
        patient_id: str | None = None,
        age: float | str | None = None,
        sex: str | None = None,
        site: str | None = None,
        note: str | None = None,
        referrer_urgent: bool | str = False,
        referred_at: date | str | None = None,
    ) -> Receipt:
        """Returns once the case is committed; safe to repeat. Raises if it was not taken."""
        fields = {
            "patient_id": patient_id,
            "age": age,
            "sex": sex,
            "site": site,
            "note": note,
            "referrer_urgent": referrer_urgent,
            "referred_at": referred_at,
        }
        several = images if isinstance(images, list | tuple) else [images]
        attachments = [i if isinstance(i, Attachment) else Attachment(i) for i in several]
        name = "" if case_id is None else str(case_id)
        (answer,) = self.submit_many([Referral(name, attachments, [fields])])
        if isinstance(answer, ReferralError):
            raise answer
        return answer

    def submit_many(self, referrals: Sequence[Referral]) -> Iterator[Receipt | ReferralError]:
        """Submits as it is iterated, and yields each referral's answer once it is committed."""
        broker_is_up, done = True, 0
        while chunk := referrals[done : done + min(_MOST_AT_ONCE, _FEWEST_AT_ONCE + done)]:
            done += len(chunk)
            answers = submit(chunk, self.database, self.files, self.settings)
            broker_is_up = broker_is_up and self.ring()
            yield from answers

    def worklist(self, limit: int | None = None) -> list[Entry]:
        """The open cases in reading order."""
        with self.database.reading() as connection:
            return read_worklist(connection, limit)

    def second_looks(self) -> list[Entry]:
        """Closed cases that now look more dangerous. Closing one again settles it."""
        return self.database.read(read_second_looks)

    def case(self, case_id: str) -> Entry:
        """One case, open or closed, with its `assessments` and `history`."""
        with self.database.reading() as connection:
            return read_case(connection, storable(case_id.strip()))

    def close_case(self, case_id: str, reason: str | None = None) -> bool:
        """Takes a case off the list. False if it was closed already."""
        return self._set_closed(case_id, True, reason)

    def reopen_case(self, case_id: str, reason: str | None = None) -> bool:
        """Puts a closed case back in its place. False if it was open already."""
        return self._set_closed(case_id, False, reason)

    def ring(self) -> bool:
        """Wakes a worker. False if there is no broker, or it did not answer."""
        return self._doorbell is not None and self._doorbell.ring()

    @cached_property
    def _doorbell(self) -> "Doorbell | None":
        if self.settings.broker_url is None:
            return None
        from worker.doorbell import Doorbell  # Celery is slow to import, and reading needs none

        return Doorbell(self.settings.broker_url)

    def _set_closed(self, case_id: str, closed: bool, reason: str | None) -> bool:
        case_id = storable(case_id.strip())
        return self.database.write(lambda c: set_closed(c, case_id, closed, reason, local_user()))
