"""The lines that add weighted terms to what an evaluator returns. Every other line stays."""

import ast
import io
import tokenize
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from evolve.discovery.writing.dialect import Translation
from evolve.discovery.writing.style import margin
from evolve.players.constants.source import Source

KEYWORD = "return"
COMMENT = "# Further terms: this side's count of each, less the opponent's."
# What `extra + ` may be put in front of.
SUMS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.USub, ast.UAdd)
OPERANDS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant)


class NotWritable(Exception):
    """Terms cannot be written into a file. Its text is the reason, as the end of a sentence."""


@dataclass(frozen=True)
class Addend:
    weight: float
    own: str  # the code that counts it for the side whose score this is
    enemy: str


class EvaluatorText:
    """An evaluator's file, and copies of it with lines added."""

    def __init__(self, source: Source, function: ast.FunctionDef) -> None:
        self.source, self.function = source, function
        self._encoding, _ = tokenize.detect_encoding(io.BytesIO(source.data).readline)
        self.lines = io.StringIO(source.data.decode(self._encoding), newline="").readlines()
        self._line_end = self.lines[0][len(self.lines[0].rstrip("\r\n")) :] or "\n"
        self.returns = {
            node.lineno: node
            for node in ast.walk(function)
            if isinstance(node, ast.Return) and node.value and self._scope_of(node) is function
        }

    @property
    def owner(self) -> str:
        """`self`, if the evaluator is an ordinary method."""
        function = self.function
        is_method = isinstance(self.source.parent[function], ast.ClassDef) and function.args.args
        marks = {ast.unparse(each) for each in function.decorator_list}
        is_ordinary = is_method and marks.isdisjoint({"staticmethod", "classmethod"})
        return function.args.args[0].arg if is_ordinary else ""

    def anchor(self, returns: Sequence[int]) -> ast.stmt:
        """The last statement before which a line would run on the way to all these returns."""
        nodes = [self.returns[line] for line in sorted(returns)]
        ways = [[node, *self.source.ancestors(node)] for node in nodes]
        for statement in ways[0]:
            if statement is self.function:
                break
            if isinstance(statement, ast.stmt) and self._begins_line(statement):
                later = self._from(statement)
                if all(any(each in later for each in way) for way in ways):
                    return statement
        raise NotWritable(f"{self.function.name} is written on one line")

    def returning(self, values: Mapping[int, str]) -> bytes:
        """The file with other code for what some of its returns give, by their lines."""
        return self._edited({line: f"{KEYWORD} {code};" for line, code in values.items()}, {})

    def returning_before(self, statement: ast.stmt, code: str) -> bytes:
        return self._edited({}, {statement.lineno: [f"{self._margin(statement)}{KEYWORD} {code}"]})

    def adding(
        self,
        returns: Sequence[int],
        opening: Sequence[str],
        addends: Sequence[Addend],
        translation: Translation,
    ) -> bytes:
        """`opening` are statements that the addends need."""
        anchor, keywords = self.anchor(returns), dict[int, str]()
        at, indent = self._above_comments(anchor.lineno), self._margin(anchor)
        is_alone = isinstance(anchor, ast.Return) and not returns[1:]
        total = self._new_variable(("score", "total") if is_alone else ("bonus",), translation)
        if not is_alone:
            lines = [*opening, f"{total} = 0", *self._sums(total, addends, indent, translation)]
            keywords = dict.fromkeys(returns, f"{KEYWORD} {total} +")
            self._check_sums(returns)
        elif running := self._running_total(self.returns[anchor.lineno]):
            lines = [*opening, *self._sums(running, addends, indent, translation)]
        else:
            lines = [*opening, *self._sums(total, addends, indent, translation)]
            lines.append(f"{KEYWORD} {total}")
            keywords, at = {anchor.lineno: f"{total} ="}, (anchor.end_lineno or 0) + 1
        added = {at: [f"{indent}{line}" for line in lines]}
        added[at] += [""] * (at <= anchor.lineno and self.lines[at - 2].isspace())
        after, definitions = self._definitions(translation)
        added.setdefault(after, []).extend(definitions)
        return self._edited(keywords, added)

    def _sums(
        self, total: str, addends: Sequence[Addend], indent: str, translation: Translation
    ) -> Iterator[str]:
        style = translation.dialect.style
        yield COMMENT
        for each in addends:
            start = f"{total} {'-' if each.weight < 0 else '+'}= "
            start += f"{abs(each.weight):.12g} * ("
            whole = f"{start}{each.own} - {each.enemy})"
            if len(f"{indent}{whole}".expandtabs(4)) <= style.width:
                yield whole
            else:
                lead = 2 * style.indent if style.has_tabs else " " * len(start)
                yield from (f"{start}{each.own}", f"{lead}- {each.enemy})")

    def _definitions(self, translation: Translation) -> tuple[int, list[str]]:
        """They follow the evaluator, so that its lines keep their numbers."""
        outermost = [self.function, *self.source.ancestors(self.function)][-2]
        before = self.function if translation.dialect.owner else outermost
        assert isinstance(before, ast.stmt) and before.end_lineno
        indent, end = self._margin(before), before.end_lineno
        end += len([*takewhile(lambda line: _is_comment(line, indent), self.lines[end:])])
        blank = len([*takewhile(str.isspace, self.lines[end:])])
        gap = [""] * (1 if indent or blank == 1 else 2)
        callers_first = sorted(translation.definitions.items(), key=lambda each: each[0][0] != "c")
        lines = [
            line
            for _, definition in callers_first
            for line in [*gap, *(f"{indent}{each}" for each in definition.lines)]
        ]
        return end + 1, lines + gap * (not blank and end < len(self.lines))

    def _edited(self, keywords: Mapping[int, str], added: Mapping[int, Sequence[str]]) -> bytes:
        """By line: what takes the place of its `return`, and the lines to go above it."""
        lines = list(self.lines)
        for number, text in keywords.items():
            start = self._start_of(self.returns[number])
            rest = lines[number - 1][len(start) + len(KEYWORD) :]
            lines[number - 1] = f"{start}{text} {rest.lstrip(' ')}"
        if max(added, default=0) > len(lines) and not lines[-1].endswith(("\r", "\n")):
            lines[-1] += self._line_end
        for number in sorted(added, reverse=True):
            lines[number - 1 : number - 1] = [each + self._line_end for each in added[number]]
        return "".join(lines).encode(self._encoding)

    def _check_sums(self, returns: Sequence[int]) -> None:
        for line in returns:
            value = self.returns[line].value
            if not (isinstance(value, OPERANDS) or isinstance(getattr(value, "op", None), SUMS)):
                raise NotWritable(f"what it returns on line {line} is not a sum")

    def _running_total(self, statement: ast.Return) -> str | None:
        """The variable that it returns, if that is the evaluator's own."""
        nodes, name = [*ast.walk(self.function)], getattr(statement.value, "id", None)
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        shared = (each.names for each in nodes if isinstance(each, ast.Global | ast.Nonlocal))
        return name if name in stored.difference(*shared) else None

    def _new_variable(self, names: Sequence[str], translation: Translation) -> str:
        used = {getattr(each, "id", getattr(each, "arg", "")) for each in ast.walk(self.function)}
        return next((each for each in names if each not in used), translation.new_name(names[0]))

    def _above_comments(self, line: int) -> int:
        """A comment stays with the statement under it."""
        above = reversed(self.lines[: line - 1])
        return line - len([*takewhile(lambda each: each.lstrip().startswith("#"), above)])

    def _from(self, statement: ast.stmt) -> list[ast.stmt]:
        """It, and the rest of its block."""
        blocks = (each for _, each in ast.iter_fields(self.source.parent[statement]))
        block = next(each for each in blocks if isinstance(each, list) and statement in each)
        return block[block.index(statement) :]

    def _scope_of(self, node: ast.AST) -> ast.AST:
        return next(
            each for each in self.source.ancestors(node) if isinstance(each, ast.FunctionDef)
        )

    def _begins_line(self, statement: ast.stmt) -> bool:
        is_elif = self.lines[statement.lineno - 1].lstrip().startswith("elif")
        return not (self._start_of(statement).strip() or is_elif)

    def _start_of(self, statement: ast.stmt) -> str:
        return self.lines[statement.lineno - 1].encode()[: statement.col_offset].decode()

    def _margin(self, statement: ast.stmt) -> str:
        return margin(self.lines[statement.lineno - 1])


def _is_comment(line: str, beyond: str) -> bool:
    return line.lstrip().startswith("#") and len(margin(line)) > len(beyond)
