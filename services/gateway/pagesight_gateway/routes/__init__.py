"""The gateway's routes, one module a topic, in the order that the API docs show them."""

from pagesight_gateway.routes import assets, exports, operations, references, styles, trees

ROUTERS = [
    trees.router,
    exports.router,
    styles.router,
    references.router,
    assets.router,
    operations.router,
]
