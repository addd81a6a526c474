"""The Prometheus metrics. They belong to the process, so `pagesight serve` shows all five services on one page.

No label ever holds a caller's text: `route` is the route's template.
"""

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)

REQUESTS = Counter("pagesight_requests", "Finished requests.", ["service", "route", "status"])
LATENCY = Histogram("pagesight_request_seconds", "Time to answer.", ["service", "route"], buckets=SECONDS)
IN_FLIGHT = Gauge("pagesight_requests_in_flight", "API requests held, running or waiting.", ["service"])
QUEUE_DEPTH = Gauge("pagesight_queue_depth", "Jobs waiting for a worker.", ["service"])
STAGES = Histogram("pagesight_stage_seconds", "Time in each stage of work.", ["service", "stage"], buckets=SECONDS)
MODELS = Gauge("pagesight_model_info", "1 for each loaded model.", ["service", "kind", "version"])
BACKEND_CALLS = Counter(
    "pagesight_backend_attempts", "The gateway's attempts to call a service.", ["backend", "outcome"]
)
