from ..common.server import run
from .api import routes
from .order import start

if __name__ == "__main__":
    run("checkout", routes, start)
