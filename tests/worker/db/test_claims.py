from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

from worker.client import Referral
from worker.db import claims


def test_two_readers_never_take_the_same_case(client):
    list(client.submit_many([Referral(str(number), []) for number in range(12)]))

    def take(number):
        work = partial(claims.claim_next, reader=f"r{number}", length=timedelta(minutes=1))
        return client.service.database.write(work)

    with ThreadPoolExecutor(6) as pool:
        taken = list(pool.map(take, range(14)))
    assert sorted(map(int, filter(None, taken))) == list(range(12))
