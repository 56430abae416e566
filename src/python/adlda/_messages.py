"""The library's messages name flags. Here they come to name arguments."""

import re

_RENAMED = {
    "topics": "n_components",
    "sweeps": "max_iter",
    "minibatch": "batch_size",
    "kappa": "learning_decay",
    "tau0": "learning_offset",
}
_CHOICES = "words|weibo|mixture|online-vb|tokens|plda|vw|ldac|mm|csv|tsv|jsonl|json"
# Users' own text stands in quotes, and stays as it is.
_QUOTED = r"(?<!\S)'[^']*'"
_FLAG = re.compile(rf"{_QUOTED}|(?<![^\s(])--([a-z][a-z0-9-]+)(?: ({_CHOICES})\b)?")
_SEPARATOR = re.compile(r"(;(?: or)? |, or )")
_FOR_TABLES = re.compile(r" --(no-header|separator|quoting|bad-records)\b")
_FOR_RUNS = re.compile(r" --(no-memory-check|resume)\b")
_PHRASES = {
    "leave the flag out": "leave the argument out",
    "`adlda tokenize`": "tokenize()",
    "use more hosts, fewer": "use fewer",
    "; on a cluster it is read on the first host": "",
    "run the command again": "try again",
}


def _argument(match: re.Match[str]) -> str:
    flag, value = match.groups()
    if flag is None:
        return match[0]
    name = _RENAMED.get(flag, flag.replace("-", "_"))
    return f'{name}="{value}"' if value else f"`{name}`"


def reworded(message: str) -> str:
    """A remedy that only the command line has is left out."""
    cause, *rest = _SEPARATOR.split(message)
    clauses = [separator + clause for separator, clause in zip(rest[::2], rest[1::2], strict=True)]
    text = cause + "".join(
        clause for clause in clauses if not _FOR_TABLES.search(clause) and not _FOR_RUNS.search(clause)
    )
    if _FOR_TABLES.search(message) and not re.search("the time '", message):
        text += "; pandas has more ways to read a file"
    for old, new in _PHRASES.items():
        text = text.replace(old, new)
    return _FLAG.sub(_argument, text)
