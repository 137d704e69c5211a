import os.path as _path


def _on_text(function):
    return property(lambda self: function(self.text))


class Path:
    """A path that is not known is an unknown, not a Path."""

    __sealed__ = True
    __json_schema__ = {"format": "path", "type": "string"}

    def __new__(cls, *parts):
        text = _path.join(*parts or ".")
        if not is_known(text):
            return external("pathlib.Path()")
        self = object.__new__(cls)
        self.text = text.rstrip("/") or "/"
        return self

    name = _on_text(_path.basename)
    parent = _on_text(lambda text: Path(_path.dirname(text) or "."))
    stem = _on_text(lambda text: _path.splitext(_path.basename(text))[0])
    suffix = _on_text(lambda text: _path.splitext(text)[1])
    parts = _on_text(lambda text: tuple([part or "/" for part in text.split("/")]))

    @property
    def parents(self):
        return () if self.text in ("/", ".") else (self.parent, *self.parent.parents)

    def __str__(self):
        return self.text

    as_posix = __fspath__ = __str__

    def __eq__(self, other):
        return isinstance(other, Path) and self.text == other.text

    def __lt__(self, other):
        return self.parts < other.parts

    def joinpath(self, *parts):
        return Path(self, *parts)

    __truediv__ = joinpath

    def resolve(self, strict=False):
        return Path(_path.abspath(self))

    absolute = resolve

    def with_name(self, name):
        return self.parent / name

    def with_suffix(self, suffix):
        return self.with_name(self.stem + suffix)

    def relative_to(self, other):
        if not self.text.startswith(f"{other}/"):
            raise ValueError("the path is not below the other")
        return Path(self.text.removeprefix(f"{other}/"))

    exists, is_file, is_dir, is_absolute = _path.exists, _path.isfile, _path.isdir, _path.isabs

    def iterdir(self):
        return [self / name for name in list_folder(self.text)]

    def glob(self, pattern):
        def below(folder):
            return [found for path in folder.iterdir() for found in (path, *(below(path) if path.is_dir() else ()))]

        if not is_known(self.is_dir()):
            return self.is_dir()
        paths = below(self) if "/" in pattern else self.iterdir()
        return [path for path in paths if matches_glob(pattern, path.relative_to(self).text)]

    def rglob(self, pattern):
        return self.glob("**/" + pattern)

    def read_text(self, *args, **kwargs):
        return read_file(self.text)

    def open(self, *args, **kwargs):
        return open(self, *args, **kwargs)

    def __getattr__(self, name):
        return absent() if name.startswith("_") else external("pathlib.Path()." + name)

    @staticmethod
    def home():
        return external("pathlib.Path.home()")

    cwd = home


PurePath = PurePosixPath = PosixPath = Path
