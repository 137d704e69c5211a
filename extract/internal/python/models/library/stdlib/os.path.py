sep = "/"


def join(first, *parts):
    first = str(first)
    for part in map(str, parts):
        if not is_known(first) or not is_known(part):
            return part if is_known(first) else first
        first = part if part.startswith("/") or not first else first.rstrip("/") + "/" + part
    return first


def split(path):
    head, slash, tail = str(path).rpartition("/")
    return head or slash, tail


def dirname(path):
    return split(path)[0]


def basename(path):
    return split(path)[1]


def splitext(path):
    path = str(path)
    stem, dot, suffix = path.rpartition(".")
    return (stem, dot + suffix) if basename(stem) and "/" not in suffix else (path, "")


def normpath(path):
    return normalize_path(str(path))


def isabs(path):
    return str(path).startswith("/")


def abspath(path):
    return normpath(path) if is_known(str(path)) and isabs(path) else unknown("it depends on the working folder")


realpath = abspath


def exists(path):
    return path_kind(str(path)) != ""


def isfile(path):
    return path_kind(str(path)) == "file"


def isdir(path):
    return path_kind(str(path)) == "folder"
