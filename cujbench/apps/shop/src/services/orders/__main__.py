from ..common.server import run
from .api import routes
from .worker import start

if __name__ == "__main__":
    run("orders", routes, start)
