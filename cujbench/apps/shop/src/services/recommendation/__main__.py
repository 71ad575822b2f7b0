from ..common.server import run
from .api import routes

if __name__ == "__main__":
    run("recommendation", routes)
