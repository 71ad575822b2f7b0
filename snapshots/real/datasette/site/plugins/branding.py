"""Keep the software's version off our public pages."""

from datasette import hookimpl


@hookimpl
def extra_template_vars() -> dict[str, str]:
    return {"datasette_version": ""}
