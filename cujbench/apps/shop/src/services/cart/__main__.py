from ..common.server import run
from .api import routes
from .store import start

if __name__ == "__main__":
    run("cart", routes, start)
