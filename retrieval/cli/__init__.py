"""The `retrieve` command. torch is imported by each command when it runs, so that help answers at once."""

from harmonize import terminal
from retrieval.cli.memory import keep_freed_memory
from retrieval.cli.searching import annotate, export, index, search, serve
from retrieval.cli.training import compare, evaluate, train

app = terminal.make_app("Train one model on harmonized tables, and find people by text, attributes or photo.")
for command in (train, evaluate, compare, index, search, serve, annotate, export):
    app.command()(command)


def main() -> None:
    keep_freed_memory()
    terminal.run(app)
