"""Everyday Python that numba refuses, rewritten as Python that it takes and that means the same."""

import ast
from types import CodeType
from typing import Any

from plytune_base.syntax import first_line

RESULT = "_result"

# What a call on a generator becomes: its start, what is done with each ITEM, and its end.
_FOLDS = {
    "any": ("pass", "if ITEM: return True", "return False"),
    "all": ("pass", "if not ITEM: return False", "return True"),
    "sum": ("_total = 0", "_total += ITEM", "return _total"),
}
_NUMPY_TYPES = {"int": "int64", "float": "float64", "bool": "bool_"}


def code(template: str, place: ast.AST, **parts: Any) -> list[Any]:
    """The template's statements, at that place in the file, with parts in place of their names."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return parts.get(node.id, node)

    module = ast.parse(template)
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return list(Filler().visit(module).body)


def expression(template: str, place: ast.AST, **parts: Any) -> Any:
    return code(template, place, **parts)[0].value


def definition_of(where: CodeType, module: ast.Module) -> Any:
    """A function, without its decorators, annotations and defaults, which have been evaluated."""
    for node in ast.walk(module):
        if isinstance(node, ast.Lambda) and where.co_name == "<lambda>":
            [tree] = code("def anonymous(): return X", node, X=node.body)
            tree.args = node.args
        elif isinstance(node, ast.FunctionDef) and node.name == where.co_name:
            tree = node
        else:
            continue
        if first_line(tree) == where.co_firstlineno:
            tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
            for argument in tree.args.args:
                argument.annotation = None
            return tree
    return None


def as_loops(comprehension: Any, body: list[ast.stmt]) -> list[ast.stmt]:
    """The loops of a comprehension, round another body."""
    for each in reversed(comprehension.generators):
        for test in reversed(each.ifs):
            body = [ast.copy_location(ast.If(test, body, []), test)]
        body = [ast.copy_location(ast.For(each.target, each.iter, body, []), each.iter)]
    return body


def bound_in(tree: ast.AST) -> set[str]:
    names = {each.arg for each in ast.walk(tree) if isinstance(each, ast.arg)}
    names |= {each.name for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)}
    stored = (each for each in ast.walk(tree) if isinstance(each, ast.Name))
    return names | {each.id for each in stored if isinstance(each.ctx, ast.Store)}


def is_empty_list(node: ast.AST | None) -> bool:
    return isinstance(node, ast.List) and not node.elts


def empty_lists_in(function: ast.FunctionDef) -> set[str]:
    """The variables that are given one."""
    names = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            is_paired = isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple)
            sides: Any = (target, node.value)
            pairs = zip(*(each.elts for each in sides), strict=False) if is_paired else [sides]
            names |= {ast.unparse(name) for name, value in pairs if is_empty_list(value)}
    return names


class Idioms(ast.NodeTransformer):
    """Rewrites one function. Those that it splits off are left in `helpers`."""

    def __init__(self, function: ast.FunctionDef, local_names: set[str]) -> None:
        self.helpers: list[ast.FunctionDef] = []
        self._function, self._locals = function, local_names
        self._lists = empty_lists_in(function)

    def rewrite(self, unwraps: bool = True) -> None:
        """With `unwraps`, the result needs the functions of `intrinsics.UNWRAPPERS`."""
        function = self._function
        if any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(function)):
            _Collecting().generic_visit(function)
            function.body[:0] = code(f"{RESULT} = []", function)
            function.body += code(f"return {RESULT}", function)
        self.generic_visit(function)
        for node in [each for tree in (function, *self.helpers) for each in ast.walk(tree)]:
            if unwraps:
                self._unwrap_operands(node)

    def _unwrap_operands(self, node: ast.AST) -> None:
        """Any of them may come from a function that can return None, if only by ending."""
        match node:
            case ast.Subscript(slice=ast.Tuple() as indices):
                indices.elts = [self._unwrapped("_index", each) for each in indices.elts]
            case ast.Subscript():
                node.slice = self._unwrapped("_index", node.slice)
            case ast.If() | ast.IfExp() | ast.While():
                node.test = self._unwrapped("_tested", node.test)
            case ast.comprehension():
                node.ifs = [self._unwrapped("_tested", each) for each in node.ifs]
            case ast.BoolOp():
                node.values = [self._unwrapped("_tested", each) for each in node.values]
            case ast.UnaryOp(op=ast.Not()):
                node.operand = self._unwrapped("_tested", node.operand)
            case ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[ast.Constant(None)]):
                node.ops = [ast.Is() if isinstance(node.ops[0], ast.Eq) else ast.IsNot()]
            case ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[other]):
                node.left = self._unwrapped("_compared", node.left)
                node.comparators = [self._unwrapped("_compared", other)]

    def _unwrapped(self, use: str, node: ast.expr) -> Any:
        is_variable = (
            isinstance(node, ast.Call | ast.Attribute) or ast.unparse(node) in self._locals
        )
        return expression(f"{use}(X)", node, X=node) if is_variable else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if isinstance(node.op, ast.Add) and ast.unparse(node.target) in self._lists:
            return self._extended(ast.unparse(node.target), node.value)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(id=name), "extend"), [items]):
                return self._extended(name, items)
        return self.generic_visit(node)

    def _extended(self, name: str, items: ast.expr) -> Any:
        """numba learns what a list holds only from `append`."""
        loop = f"for _item in X: {name}.append(_item)"
        return code(loop, items, X=self.visit(items))

    def visit_Call(self, node: ast.Call) -> Any:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        match "" if name in self._locals else name, node.args:
            case "any" | "all" | "sum", [ast.GeneratorExp() | ast.ListComp() as items]:
                return self._folded(name, items)
            case "any" | "all", [items]:
                return self._folded(name, expression("(_item for _item in X)", node, X=items))
            case "tuple", [items]:  # an array or a list is indexed alike
                return self.visit(items)
            case "map", [function, items]:
                mapped = expression("[F(_item) for _item in X]", node, F=function, X=items)
                return self.visit(mapped)
            case "enumerate", _:
                node.args, node.keywords = [*node.args, *(k.value for k in node.keywords)], []
        self.generic_visit(node)
        return _method_call(node, node.func) if isinstance(node.func, ast.Attribute) else node

    def _folded(self, name: str, items: Any) -> Any:
        """As a function with a loop, which stops as soon as Python would and makes no list."""
        self.generic_visit(items)
        used = {each.id for each in ast.walk(items) if isinstance(each, ast.Name)}
        outer = {
            each.id for each in ast.walk(items.generators[0].iter) if isinstance(each, ast.Name)
        }
        free = (used - bound_in(items)) | (outer - bound_in(items.generators[0].iter))
        call = f"_{name}_{len(self.helpers)}({', '.join(sorted(free & self._locals))})"
        start, step, end = _FOLDS[name]
        [helper] = code(f"def {call}: {start}", items)
        helper.body += as_loops(items, code(step, items, ITEM=items.elt)) + code(end, items)
        self.helpers.append(helper)
        return expression(call, items)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_For(self, node: ast.For) -> Any:
        node.iter = _without_list(node.iter)
        return self.generic_visit(node)

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        node.iter = _without_list(node.iter)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = _without_list(node.comparators[-1])
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.generic_visit(ast.copy_location(plain, node))

    def visit_Raise(self, node: ast.Raise) -> Any:
        """Only a constant message compiles."""
        if isinstance(node.exc, ast.Call):
            words = ", ".join(map(ast.unparse, node.exc.args))
            node.exc.args, node.exc.keywords = [expression(repr(words), node)], []
        return node

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.msg = None
        return self.generic_visit(node)


class _Collecting(ast.NodeTransformer):
    """A generator as a function that fills a list."""

    def visit_Expr(self, node: ast.Expr) -> Any:
        if isinstance(node.value, ast.Yield):
            return code(f"{RESULT}.append(X)", node, X=node.value.value)
        if isinstance(node.value, ast.YieldFrom):
            return code(f"for _item in X: {RESULT}.append(_item)", node, X=node.value.value)
        return node

    def visit_Return(self, node: ast.Return) -> Any:
        return code(f"return {RESULT}", node)


def _method_call(node: ast.Call, method: ast.Attribute) -> Any:
    match method.attr, node.args:
        case "tolist", []:
            return expression("list(X)", node, X=method.value)
        case "astype", [ast.Name(id=name)] if name in _NUMPY_TYPES:
            node.args = [expression(f"_np.{_NUMPY_TYPES[name]}", node)]
        case "array", [ast.Name() | ast.Attribute() as source] if not node.keywords:
            return expression("_np.asarray(X).copy()", node, X=source)  # it may be an array
        case "min" | "max", [ast.Call(ast.Attribute(attr="where" | "nonzero"), [_]) as places]:
            node.args = [expression("_np.concatenate(X)", node, X=places)]  # it is a tuple
        case "trace" | "diagonal", _ if ast.unparse(method.value) not in ("np", "numpy"):
            node.func, node.args = (
                expression(f"_np.{method.attr}", node),
                [method.value, *node.args],
            )
    return node


def _without_list(node: Any) -> Any:
    """A list of constants would be made afresh each time that it is looked through."""
    if not isinstance(node, ast.List | ast.Set) or not node.elts:
        return node
    is_constant = not any(isinstance(each, ast.Name) for each in ast.walk(node))
    is_kept = isinstance(node, ast.Set) or not is_constant
    return node if is_kept else ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
