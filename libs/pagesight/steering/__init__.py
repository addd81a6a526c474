"""Layouts for attention goals.

The gateway runs `search`: it proposes moves (`moves`), has the layout service make them (`vary`, `settle`, `craft`),
has the results drawn and watched, and judges them (`sight`).
"""
