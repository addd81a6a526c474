"""The gateway's routes, one module a topic, in the order that the API docs show them."""

from pagesight_gateway.routes import (
    analyses,
    assets,
    attention,
    builders,
    exports,
    layouts,
    operations,
    references,
    studio,
    styles,
    trees,
)

ROUTERS = [
    attention.router,
    analyses.router,
    trees.router,
    layouts.router,
    exports.router,
    styles.router,
    references.router,
    studio.router,
    assets.router,
    builders.router,
    operations.router,
]
