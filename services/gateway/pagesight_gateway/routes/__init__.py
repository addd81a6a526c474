"""The gateway's routes, one module a topic, in the order that the API docs show them."""

from pagesight_gateway.routes import assets, operations, trees

ROUTERS = [
    trees.router,
    assets.router,
    operations.router,
]
