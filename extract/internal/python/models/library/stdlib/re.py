IGNORECASE = I = 2
MULTILINE = M = 8
DOTALL = S = 16


class Match:
    def __init__(self, text, spans):
        self.string, self.spans = text, spans

    def span(self, group=0):
        return self.spans[group]

    def start(self, group=0):
        return self.spans[group][0]

    def end(self, group=0):
        return self.spans[group][1]

    def group(self, group=0, *others):
        start, end = self.spans[group]
        text = None if start < 0 else self.string[start:end]
        return (text, *map(self.group, others)) if others else text

    __getitem__ = group

    def groups(self):
        return tuple([self.group(key) for key in self.spans if isinstance(key, int) and key])

    def groupdict(self):
        return {key: self.group(key) for key in self.spans if isinstance(key, str)}

    def expand(self, template):
        for number in range(len(self.groups()) + 1):
            template = template.replace(f"\\g<{number}>", f"\\{number}").replace(f"\\{number}", self.group(number) or "")
        return unknown("this replacement is not evaluated") if "\\" in template else template


class Pattern:
    __sealed__ = True

    def __init__(self, pattern, flags=0):
        self.pattern, self.flags = pattern, flags

    def _find(self, text, before="", after=""):
        if not is_known(text):
            return unknown("it depends on a text that is not known")
        if not is_known(self.flags) or self.flags & ~(I | M | S):
            return unknown("these flags are not evaluated")
        flags = "".join([letter for letter, flag in (("i", I), ("m", M), ("s", S)) if self.flags & flag])
        found = find_matches(f"{before}(?{flags}:{self.pattern}){after}", text)
        return [Match(text, spans) for spans in found] if is_known(found) else found

    def _first(self, *args):
        found = self._find(*args)
        return next(iter(found), None) if is_known(found) else found

    def search(self, text):
        return self._first(text)

    def match(self, text):
        return self._first(text, r"\A")

    def fullmatch(self, text):
        return self._first(text, r"\A", r"\Z")

    def finditer(self, text):
        # The engines differ on an empty match next to another.
        return self._find(text) if self.search("") is None else unknown("a pattern that matches nothing is not evaluated")

    def findall(self, text):
        return [found.groups() if len(found.groups()) > 1 else found.group(len(found.groups())) for found in self.finditer(text)]

    def sub(self, replacement, text, count=0):
        if not is_known(matches := self.finditer(text)):
            return matches
        result, done = "", 0
        for found in matches[:count or None]:
            result += text[done:found.start()] + (replacement(found) if callable(replacement) else found.expand(replacement))
            done = found.end()
        return result + text[done:]

    def split(self, text, maxsplit=0):
        if not is_known(matches := self.finditer(text)):
            return matches
        parts, done = [], 0
        for found in matches[:maxsplit or None]:
            parts += [text[done:found.start()], *found.groups()]
            done = found.end()
        return [*parts, text[done:]]


def compile(pattern, flags=0):
    return pattern if is_known(pattern) and isinstance(pattern, Pattern) else Pattern(pattern, flags)


def _shortcut(name):
    return lambda pattern, *args, flags=0, **kwargs: getattr(compile(pattern, flags), name)(*args, **kwargs)


def _finder(name):
    return lambda pattern, string, flags=0: getattr(compile(pattern, flags), name)(string)


search, match, fullmatch, findall, finditer = map(_finder, ("search", "match", "fullmatch", "findall", "finditer"))
sub, split = _shortcut("sub"), _shortcut("split")
