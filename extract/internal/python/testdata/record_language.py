"""Records what CPython makes of the programs in language.txtar, and of some that it generates.

usage: python record_language.py

It writes answers/language.json. A program reports values by calling out(), and ends at its first uncaught exception.
"""

import json
import pathlib
import random
import re

HERE = pathlib.Path(__file__).parent
GENERATED = 120

# An upper-case letter in braces is a smaller expression: Int, Str, List, Dict or Bool. A lower-case one is a variable.
EXPRESSIONS = {
    "I": ["{I} + {I}", "{I} - {I}", "{I} * 3", "{I} // {I}", "{I} % {I}", "-{I}", "len({S})", "len({L})", "len({D})", "{L}[{I}]", "{D}[{S}]",
          "{D}.get({S}, {I})", "sum({L})", "max({L})", "min({I}, {I})", "{S}.find({S})", "{I} if {B} else {I}", "{I} or {I}", "step({I})",
          "step(by={I}, n={I})", "(lambda x, y=2: x - y)(*{L}[:2])", "Box({I}).twice", "{L}.pop()", "{L}.index({I})", "int({B})", "{I} & 6 | 1",
          "next((x for x in {L} if x > {I}), -1)", "{D}.pop({S}, 0)", "{D}.setdefault({S}, {I})", "abs({I})", "{S}.count('a')"],
    "S": ["{S} + {S}", "{S}.upper()", "{S}[{I}:]", "{S}[::-1]", "str({I})", "f'{{i}}:{{s!r}}:{{j:03d}}'", "'-'.join({D})", "{S}.replace('a', {S})",
          "{S}.strip('a ')", "{S}.title()", "'%s=%d' % ({S}, {I})", "'{{}}.{{k}}'.format({I}, k={S})", "{S} and {S}", "{S}.split('_')[-1]",
          "repr({L})", "str({D})", "{S}.partition('_')[2]", "{S}.removeprefix('a')", "{S}.rsplit(None, 1)[0]", "Box({I}).label()"],
    "L": ["{L} + {L}", "[x * 2 for x in {L} if x != {I}]", "sorted({L}, reverse={B})", "{L}[{I}:{I}]", "list({D}.values())", "[*{L}, {I}]",
          "list(range({I} % 5))", "list(map(step, {L}))", "[x + y for x, y in zip({L}, {L})]", "[n for n, _ in enumerate({S})]", "list(upto({I} % 4))",
          "sorted(set({L}) - {{{I}}})", "sorted({L}, key=lambda x: x % 3)", "list(reversed({L}))", "list(filter(None, {L}))", "{L}[::-2]"],
    "D": ["{{**{D}, {S}: {I}}}", "{{k: v + 1 for k, v in {D}.items() if v}}", "dict({D}, b={I})", "{D} | {D}", "dict.fromkeys({S}, 1)", "{D}.copy()"],
    "B": ["{I} < {I} <= {I}", "{S} == {S}", "{I} in {L}", "{S} not in {D}", "not {L}", "{B} and {B}", "{B} or {B}", "{L} == {L}", "{L} < {L}",
          "{S}.startswith(('a', {S}))", "any(x > {I} for x in {L})", "all({L})", "isinstance({I}, (str, int))", "{D} != {D}"],
}
LEAVES = {"I": ["i", "j", "0", "1", "2", "-3", "7"], "S": ["s", "'a'", "'b_c'", "''", "'ab a'"], "L": ["l", "m", "[]", "[3, 1, 2]"],
          "D": ["d", "{'a': 1}", "{}"], "B": ["True", "False", "i > j"]}
SIMPLE = ["i = {I}", "j += {I}", "s = {S}", "l = {L}", "m += [{I}]", "l.append({I})", "l.insert({I}, {I})", "m = l", "d[{S}] = {I}", "d = {D}",
          "i, *m = {L}", "i, j = j, {I}", "l[{I}] = {I}", "l[1:2] = {L}", "del d[{S}]", "d.update({D})", "l.sort()", "l.remove({I})", "out({I})",
          "out({S})", "out({L})", "out({D})", "out({B})", "assert {B}"]
COMPOUND = [["if {B}:", "elif {B}:", "else:"], ["for j in {L}[:3]:"], ["for j in upto(3):", "else:"], ["try:", "except LookupError:", "else:", "finally:"],
            ["try:", "except (ValueError, ArithmeticError):"], ["with guard():"], ["with Box({I}) as i:"]]


def fill(rng, template, depth):
    def expression(match):
        if depth == 0 or rng.random() < 0.3:
            leaf = rng.choice(LEAVES[match[1]])
            return f"({leaf})" if leaf[0] == "-" or " > " in leaf else leaf
        return "(" + fill(rng, rng.choice(EXPRESSIONS[match[1]]), depth - 1) + ")"

    return "".join(re.sub(r"\{([ISLDB])\}", expression, part) if re.fullmatch(r"\{[ISLDB]\}", part) else part.replace("{{", "{").replace("}}", "}")
                   for part in re.split(r"(\{[ISLDB]\})", template))


def block(rng, depth, in_loop):
    for _ in range(rng.randint(1, 2)):
        if depth > 0 and rng.random() < 0.55:
            for clause in rng.choice(COMPOUND):
                yield fill(rng, clause, 1)
                yield from (" " + line for line in block(rng, depth - 1, in_loop or clause.startswith("for")))
        elif depth < 2 and rng.random() < 0.2:
            yield f"if {fill(rng, '{B}', 1)}: " + rng.choice(["break", "continue", "return i"] if in_loop else ["return i"])
        else:
            yield fill(rng, rng.choice(SIMPLE), 2)


def generate(seed):
    rng = random.Random(seed)
    lines = ["i, j, s, l, m, d = 1, 2, 'a_b', [4, 0, 5], [1], {'a': 2, 'b_c': 0}"]
    for _ in range(2):
        lines += ["try:", *(" " + line for line in block(rng, 2, False)), "except Exception as e: out(type(e).__name__)", "out([i, j, s, l, m, d])"]
    return "def main():\n" + "".join(f" {line}\n" for line in lines) + "out(main())\n"


def run(program):
    values = []
    try:
        exec(program, {"__name__": "probe", "out": lambda value: values.append(json.loads(json.dumps(value)))})
    except Exception as error:
        values.append("raises " + type(error).__name__)
    return values


_, *parts = re.split(r"^-- (.+) --\n", (HERE / "language.txtar").read_text(), flags=re.M)
sections = dict(zip(parts[::2], parts[1::2]))
header = sections.pop("header")
rows = [{"name": name, "want": run(header + body)} for name, body in sections.items()]
rows += [{"name": f"generated-{seed}", "program": generate(seed), "want": run(header + generate(seed))} for seed in range(GENERATED)]
(HERE / "answers" / "language.json").write_text("[\n" + ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) + "\n]\n")
