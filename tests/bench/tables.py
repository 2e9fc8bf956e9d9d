"""Prints tables in Markdown."""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" + "|--:" * (len(headings) - 1) + "|")
