def safe_load(source, **options):
    return parse_data(source if isinstance(source, str) else source.read(), "yaml")


load = full_load = safe_load
