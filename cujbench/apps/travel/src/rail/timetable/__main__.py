from ..kit.web import serve
from .routes import app

serve(app)
