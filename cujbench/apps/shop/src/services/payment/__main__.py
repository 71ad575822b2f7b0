from ..common.server import run
from .api import routes, start

if __name__ == "__main__":
    run("payment", routes, start)
