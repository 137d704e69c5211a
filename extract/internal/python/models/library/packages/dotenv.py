def load_dotenv(*args, **kwargs):
    """An assumed environment is the whole one, and any other is unknown already."""
    return setting("it depends on a .env file")
