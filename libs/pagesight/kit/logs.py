"""Logs as one JSON object a line. JSON escaping keeps a caller's text from forging a line."""

import json
import logging
from datetime import UTC, datetime

from pagesight.kit.context import current


class JsonFormatter(logging.Formatter):
    """Adds the current request's ids, and whatever was passed as `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if context := current.get(None):
            line |= {"request_id": context.id, "trace_id": context.trace_id}
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def log_as_json(level: str) -> None:
    """Send our logs at `level`, and other libraries' warnings, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("pagesight").setLevel(level.upper())
