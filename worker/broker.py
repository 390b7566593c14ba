"""Wake-up messages for Celery workers. A message carries nothing, and may safely be lost."""

import logging

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError

TASK = "bcc_triage.assess_batch"
QUEUE = "bcc-triage"

_ONE_QUICK_TRY = {"max_retries": 0, "socket_timeout": 2, "socket_connect_timeout": 2}
_log = logging.getLogger(__name__)


class Broker:
    def __init__(self, broker_url: str) -> None:
        self._app = Celery(set_as_current=False)
        self._url = broker_url

    def wake_worker(self) -> bool:
        """Tries once. Returns whether the broker now holds a wake-up message."""
        try:
            with self._app.connection_for_write(
                self._url, transport_options=_ONE_QUICK_TRY
            ) as connection:
                queue = connection.default_channel.queue_declare(QUEUE)
                # The worker that takes a message which is already queued will find this work too.
                if queue.message_count == 0:
                    self._app.send_task(
                        TASK, queue=QUEUE, connection=connection, retry=False, ignore_result=True
                    )
        except (KombuError, RedisError, OSError) as error:
            _log.warning(
                "broker_unreachable", extra={"cause": f"{error}; the next sweep finds the work"}
            )
            return False
        return True
