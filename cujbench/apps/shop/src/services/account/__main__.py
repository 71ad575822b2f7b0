from ..common.server import run
from .api import routes
from .profiles import start

if __name__ == "__main__":
    run("account", routes, start)
