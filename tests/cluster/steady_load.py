"""Runs in a pod beside the release: steady calls with no retries, until its input closes and enough are done."""

import json
import sys
import threading
import time
from collections import Counter

from pagesight.api.example import PAGE
from pagesight.client import Client
from pagesight.errors import PageSightError

CALLERS = 4
PAUSE_SECONDS = 0.05
FEWEST, MOST, LONGEST_SECONDS = 2_000, 20_000, 900

outcomes = []
enough = threading.Event()
deadline = time.monotonic() + LONGEST_SECONDS


def call_steadily():
    with Client("http://pagesight-gateway", retries=0, timeout=60) as client:
        image = client.export(design=PAGE, format="png", scale=0.5)
        calls = [
            lambda: client.tree(design=PAGE),
            lambda: client.layouts(design=PAGE, mode="tidy", count=1),
            lambda: client.tree(design=PAGE),
            lambda: client.layouts(design=PAGE, mode="tidy", count=1),
            lambda: client.gaze(image, viewers=2, seconds=1),
        ]
        while (
            not (enough.is_set() and len(outcomes) >= FEWEST) and len(outcomes) < MOST and time.monotonic() < deadline
        ):
            for call in calls:
                try:
                    call()
                    outcomes.append("ok")
                except PageSightError as error:
                    outcomes.append(error.detail)
                time.sleep(PAUSE_SECONDS)


threads = [threading.Thread(target=call_steadily) for _ in range(CALLERS)]
for thread in threads:
    thread.start()
print("started", flush=True)
sys.stdin.read()
running = all(thread.is_alive() for thread in threads)
enough.set()
for thread in threads:
    thread.join()
print(json.dumps(Counter(outcomes if running else [*outcomes, "the load ended before the fault did"])))
