"""What all five services share: errors, limits, back-pressure, logs, metrics, health and the server."""
