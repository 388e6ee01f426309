"""The `bellmap` command, with a server that lets a browser keep its files without asking again."""

from starlette.datastructures import MutableHeaders

from bellmap.server import serving
from bellmap.server.cli import main

UNCHANGING = "/static/", "/plotly.js", "/thumbnail/"
create_app = serving.create_app


def create_caching_app(*arguments, **options):
    app = create_app(*arguments, **options)

    async def caching(scope, receive, send):
        async def relay(message):
            if message["type"] == "http.response.start" and message["status"] == 200:
                MutableHeaders(scope=message)["Cache-Control"] = "max-age=86400"
            await send(message)

        await app(scope, receive, relay if scope.get("path", "").startswith(UNCHANGING) else send)

    return caching


if __name__ == "__main__":
    serving.create_app = create_caching_app
    main()
