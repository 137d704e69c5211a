import argparse as _argparse
import functools as _functools
import os as _os


class CommandDone(SystemExit): ...


class _Parameter:
    def __init__(self, *names, is_flag=False, count=False, multiple=False, default=_MISSING, envvar=None, type=None, flag_value=_MISSING, **others):
        flags = [name.split("/")[0].strip() for name in names if name.startswith("-")]
        self.names = flags or names
        self.dest = ([name for name in names if not name.startswith("-")] or [max(flags, key=len).lstrip("-")])[0].replace("-", "_").lower()
        self.is_flag = is_flag or any("/" in name for name in names)
        self.action = "negatable" if self.is_flag else "count" if count else "append" if multiple else "store"
        if flag_value is not _MISSING or others.get("callback") or others.get("nargs"):
            default = setting("this kind of option is not modelled")
        self.default = False if self.is_flag and default is _MISSING else default
        if self.default is _MISSING:
            self.default = 0 if count else () if multiple else None
        self.type = type if is_known(type) and type in (int, float) else None
        self.envvar, self.is_exposed = envvar, others.get("expose_value", True)

    def add_to(self, parser):
        default = self.default() if is_known(self.default) and callable(self.default) else self.default
        if isinstance(self.envvar, str) and (text := _os.getenv(self.envvar)):
            default = text.lower() in ("1", "true", "t", "yes", "y", "on") if self.is_flag else text
        if self.is_exposed:
            parser.add_argument(*self.names, dest=self.dest, action=self.action, default=default, type=self.type)


def option(*names, **options):
    def decorate(target):
        holder = target.function if isinstance(target, Command) else target
        holder.__click_params__ = [_Parameter(*names, **options), *getattr(holder, "__click_params__", ())]
        return target

    return decorate


argument = option


def version_option(*args, **kwargs):
    return lambda target: target


help_option = version_option


class Context:
    __sealed__ = True
    obj = invoked_subcommand = None

    def ensure_object(self, kind):
        self.obj = self.obj or kind()
        return self.obj

    def invoke(self, command, /, *args, **kwargs):
        if isinstance(command, Command):
            return command.function(*args, **{**{one.dest: one.default for one in command.parameters()}, **kwargs})
        return command(*args, **kwargs)

    def exit(self, *args):
        raise SystemExit

    abort = fail = exit

    def __getattr__(self, name):
        return absent() if name.startswith("__") else setting("it depends on the command line")


_context = Context()


def get_current_context(silent=False):
    return _context


def _passing(first):
    def decorate(function):
        return _functools.wraps(function)(lambda *args, **kwargs: function(first(), *args, **kwargs))

    return decorate


pass_context, pass_obj = _passing(lambda: _context), _passing(lambda: _context.obj)


class Command:
    __sealed__ = True

    def __init__(self, name=None, callback=None, invoke_without_command=False, **options):
        self.name, self.function, self.commands, self.runs_alone = name, callback, {}, invoke_without_command

    def parameters(self):
        return getattr(self.function, "__click_params__", ())

    def __call__(self, args=None, **options):
        self._run(arguments() if args is None else args)
        serve_published()
        raise CommandDone

    main = __call__

    def _run(self, words):
        parser, name, rest = _argparse.ArgumentParser(), None, None
        for one in self.parameters():
            one.add_to(parser)
        if is_known(words) and words is not None:
            named = [i for i, word in enumerate(words) if word in self.commands]
            if named:
                name, rest, words = words[named[0]], words[named[0] + 1:], words[:named[0]]
            return self._invoke(vars(parser.parse_args(words)), name, rest)
        values, chosen = vars(parser.parse_args(setting("it depends on the command line"))), setting("it depends on the command")
        for name, command in self.commands.items():
            if command._may_serve() and chosen == name:
                return self._invoke(values, name, None)
        return self._invoke(values, None, None)

    def _may_serve(self):
        return may_serve(self.function) or any(command._may_serve() for command in self.commands.values())

    def _invoke(self, values, name, words):
        _context.invoked_subcommand = name
        if self.function and (name or self.runs_alone or not self.commands):
            self._call(values)
        if name:
            self.commands[name]._run(words)

    def _call(self, values):
        result_of(self.function(**values))

    @property
    def callback(self):
        return self.function

    def add_command(self, command, name=None):
        if is_known(command):
            self.commands[name or command.name] = command
        return command

    def command(self, name=None, **options):
        return self.add_command(command(name)) if callable(name) else lambda function: self.add_command(command(name, **options)(function))

    group = command

    def __getattr__(self, name):
        return absent() if name.startswith("__") else maybe(external("click.Command()." + name))


Group = Command


def command(name=None, **options):
    def decorate(function):
        return Command(name or function.__name__.lower().replace("_", "-"), function, **options)

    return command()(name) if callable(name) else decorate


group = command
