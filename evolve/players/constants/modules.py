"""A program's files as one body of code, in which an imported name leads to its definition."""

import ast
from collections.abc import Iterable, Sequence
from pathlib import Path

from evolve.players.constants.source import Source, Syntax, name_of, place

Global = tuple[Source, str]  # a name at the top level of a module


class Modules(Syntax):
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = list(sources)
        self.nodes = [node for source in sources for node in source.nodes]
        self.parent = {child: node for each in sources for child, node in each.parent.items()}
        self.negatives = {node for source in sources for node in source.negatives}
        self._source_of = {node: source for source in sources for node in source.nodes}
        self._defined = {(source, name) for source in sources for name in _assigned(source)}
        self._imported: dict[Global, Global] = {}
        self._modules: dict[Global, Source] = {}  # the names that stand for whole modules
        self._starred: dict[Source, list[Source]] = {source: [] for source in sources}
        for node in self.nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._note_import(node)

    def source_of(self, node: ast.AST) -> Source:
        return self._source_of[node]

    def position(self, node: ast.expr) -> tuple[int, int, int]:
        """For sorting nodes as they are read: the evaluator's file comes first."""
        return self.sources.index(self.source_of(node)), *place(node)

    def in_order(self, nodes: Iterable[ast.expr]) -> list[ast.expr]:
        return sorted(nodes, key=self.position)

    def home(self, node: ast.AST, name: str) -> Global:
        """Where a name that is global at this node is defined."""
        here = self.source_of(node), name
        return self._definition(here) or here

    def member(self, attribute: ast.Attribute) -> Global | None:
        """What `tables.PAWN` is, if `tables` is one of the modules and has it."""
        module = self._modules.get((self.source_of(attribute), name_of(attribute.value)))
        return self._definition((module, attribute.attr)) if module else None

    def _definition(self, wanted: Global) -> Global | None:
        trail = [wanted]
        for source, name in trail:  # the list grows as it is read
            if (source, name) in self._imported:
                further = [self._imported[source, name]]
            elif (source, name) in self._defined:
                return source, name
            else:
                further = [(other, name) for other in self._starred[source]]
            trail += (each for each in further if each not in trail)
        return None

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        source, package = self.source_of(node), getattr(node, "module", None) or ""
        home = self._find(source, package)
        for alias in node.names:
            name = alias.asname or alias.name.rpartition(".")[2]
            if home and name == "*":
                self._starred[source].append(home)
            elif module := self._find(source, f"{package}.{alias.name}"):
                self._modules[source, name] = module
            elif home:
                self._imported[source, name] = home, alias.name

    def _find(self, importer: Source, dotted: str) -> Source | None:
        """The module whose path ends so, and of several the one beside the importer."""
        parts = tuple(filter(None, dotted.split(".")))
        found = [s for s in self.sources if parts and _names(s.path)[-len(parts) :] == parts]
        return max(found, key=lambda each: each.path.parent == importer.path.parent, default=None)


def _names(path: Path) -> tuple[str, ...]:
    return path.parent.parts if path.stem == "__init__" else path.with_suffix("").parts


def _assigned(source: Source) -> set[str]:
    """The names that a module defines at its top level, or declares global."""
    names, waiting = set(), list[ast.AST](source.tree.body)
    while waiting:
        match node := waiting.pop():
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case _:
                waiting += ast.iter_child_nodes(node)
    return names.union(*(node.names for node in source.nodes if isinstance(node, ast.Global)))
