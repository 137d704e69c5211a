class JSONDecodeError(ValueError): ...


def loads(text, **options):
    return parse_data(text, "json")


def load(file, **options):
    return loads(file.read())
