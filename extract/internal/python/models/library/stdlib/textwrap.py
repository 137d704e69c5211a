def dedent(text):
    return remove_margin(text)


def indent(text, prefix):
    return "".join([prefix + line if line.strip() else line for line in text.splitlines(True)])
