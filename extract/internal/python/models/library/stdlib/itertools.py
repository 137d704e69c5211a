def chain(*iterables):
    return (item for items in iterables for item in items)


chain.from_iterable = lambda iterables: (item for items in iterables for item in items)


def product(*iterables, repeat=1):
    rows = [()]
    for items in [list(items) for items in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in items]
    return iter(rows)
