"""Telling Celery workers that there is work. The message carries nothing, and may be lost."""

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
        """Tries once, and says whether the broker now holds a ring."""
        try:
            with self._app.connection_for_write(
                self._url, transport_options=_ONE_QUICK_TRY
            ) as connection:
                # Whoever answers a ring that is still waiting will find this work too.
                if not connection.default_channel.queue_declare(QUEUE).message_count:
                    self._app.send_task(
                        TASK, queue=QUEUE, connection=connection, retry=False, ignore_result=True
                    )
        except (KombuError, RedisError, OSError) as error:
            _log.warning(
                "broker_unreachable", extra={"cause": f"{error}; the next sweep finds the work"}
            )
            return False
        return True
