from ..common.server import run
from .api import routes
from .products import start

if __name__ == "__main__":
    run("catalog", routes, start)
