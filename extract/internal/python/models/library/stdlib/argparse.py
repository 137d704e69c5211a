"""Without assumed arguments, each option is its default or an unknown. The models of click and typer parse with this too."""

from types import SimpleNamespace as Namespace

SUPPRESS = "==SUPPRESS=="
BooleanOptionalAction = "negatable"


class _Option:
    def __init__(self, *names, dest=None, action="store", default=_MISSING, type=None, nargs=None, const=None, **others):
        self.names, self.action, self.type, self.nargs, self.const = names, action, type, nargs, const
        self.is_positional = not names[0].startswith("-")
        self.dest = dest or ([name for name in names if name.startswith("--")] or names)[0].lstrip("-").replace("-", "_")
        self.default = {"store_true": False, "store_false": True}.get(action) if default is _MISSING else default

    def convert(self, text):
        return self.type(text) if self.type else text

    def initial(self):
        return each(self.default, lambda value: self.convert(value) if is_known(value) and isinstance(value, str) else value)

    def take(self, name, words, before):
        """Consumes the words that follow the option's name, and returns its new value."""
        if self.action in ("store_true", "store_false", "store_const", "negatable", "count"):
            constants = {"store_true": True, "store_false": False, "store_const": self.const, "negatable": name in self.names}
            return (before or 0) + 1 if self.action == "count" else constants[self.action]
        if self.action not in ("store", "append", "extend"):
            return unknown("this kind of option is not modelled")
        values, most = [], {None: 1, "?": 1, "*": len(words), "+": len(words)}.get(self.nargs, self.nargs)
        while words and len(values) < most and not words[0].startswith("-"):
            values.append(self.convert(words.pop(0)))
        value = values if self.nargs not in (None, "?") else values[0] if values else self.const
        if self.action == "store":
            return value
        return [*(before or ()), *(value if self.action == "extend" else [value])]


class ArgumentParser:
    __sealed__ = True

    def __init__(self, *args, parents=(), **options):
        self.options = [option for parent in parents for option in parent.options]
        self.defaults, self.commands, self.command_dest = {}, {}, None

    def add_argument(self, *names, **options):
        self.options.append(_Option(*names, **options))
        return self.options[-1]

    def add_argument_group(self, *args, **options):
        return self

    add_mutually_exclusive_group = add_argument_group

    def add_subparsers(self, *, dest=None, **options):
        self.command_dest = dest
        return self

    def add_parser(self, name, *, aliases=(), **options):
        parser = ArgumentParser(**options)
        self.commands.update(dict.fromkeys([name, *aliases], parser))
        return parser

    def set_defaults(self, **defaults):
        self.defaults.update(defaults)

    def parse_args(self, args=None, namespace=None):
        return self.parse_known_args(args, namespace)[0]

    def parse_known_args(self, args=None, namespace=None):
        words = arguments() if is_known(args) and args is None else args
        values = {option.dest: option.initial() for option in self.options} | self.defaults
        if self.command_dest:
            values[self.command_dest] = None
        namespace = namespace or Namespace()
        rest = self._read(list(words), values) if is_known(words) and words is not None else self._vary(values)
        namespace.__dict__.update(values)
        return namespace, rest

    def _vary(self, values):
        for option in self.options:
            given = setting(f"it depends on the command-line argument {option.names[-1]}")
            values[option.dest] = given if given else values[option.dest]
        command = setting("it depends on the command line")
        for name, parser in self.commands.items():
            if command == name:
                self._enter(name, command, values)
                break
        return command

    def _enter(self, name, words, values):
        values.update(vars(self.commands[name].parse_args(words)))
        if self.command_dest:
            values[self.command_dest] = name

    def _read(self, words, values):
        positional, rest = [option for option in self.options if option.is_positional], []
        while words:
            word = words.pop(0)
            name, equals, value = word.partition("=")
            named = [o for o in self.options if name in o.names or o.action == "negatable" and name.replace("--no-", "--") in o.names]
            if word.startswith("-") and named:
                words[:0] = [value] if equals else []
                values[named[0].dest] = named[0].take(name, words, values[named[0].dest])
            elif word in self.commands:
                self._enter(word, words, values)
                break
            elif positional and not word.startswith("-"):
                words.insert(0, word)
                option = positional.pop(0)
                values[option.dest] = option.take(word, words, None)
            else:
                rest.append(word)
        return rest

    def error(self, *args, **kwargs):
        raise SystemExit(2)

    exit = error

    def __getattr__(self, name):
        return absent() if name.startswith("__") else external("argparse.ArgumentParser()." + name)
