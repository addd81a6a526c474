"""A small finished design, for the API docs and for checking a deployment."""

PAGE = {
    "canvas": {"width": 640, "height": 360},
    "elements": [
        {"id": "title", "label": "text", "text": "PageSight", "box": {"x": 40, "y": 60, "width": 300, "height": 48}},
        {"id": "cta", "label": "button", "text": "Start", "box": {"x": 40, "y": 140, "width": 120, "height": 40}},
        {"id": "photo", "label": "image", "box": {"x": 380, "y": 60, "width": 220, "height": 220}},
    ],
}
