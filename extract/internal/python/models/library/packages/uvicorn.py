"""Running an application serves the servers that have been made into one."""


def run(app, *, factory=False, **options):
    if is_known(app) and isinstance(app, str):
        module, _, name = app.partition(":")
        app = getattr(import_module(module), name)
    if factory:
        app()
    later(app)
    serve_published()


class Config:
    def __init__(self, app, **options):
        self.app, self.options = app, options

    def __getattr__(self, name):
        return absent() if name.startswith("__") else external("uvicorn.Config()." + name)


class Server(Config):
    def __init__(self, config):
        self.config = config

    def run(self, **options):
        run(self.config.app, **self.config.options)

    async def serve(self, **options):
        self.run()
