"""Import a student's file as their notebook would, and see which methods are still blank."""

import ast
import builtins
import importlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

# All that the template's empty methods call, and what students add before they begin.
SCAFFOLDING = {"zeros", "empty", "range", "xrange", "len", "print", "NotImplementedError"}


def import_file(path: Path, tree: ast.Module) -> ModuleType:
    _provide_xrange()
    sys.dont_write_bytecode = True  # leave nothing behind in the student's folder
    os.chdir(path.parent)
    root, packages = path.parent, list[str]()
    while (root / "__init__.py").exists() and root != root.parent:  # as in cs231n/classifiers/
        root, packages = root.parent, [root.name, *packages]
    sys.path += [str(path.parent), str(root)]

    module = ModuleType("student")
    module.__file__ = str(path)
    if packages:
        module.__name__ = ".".join([*packages, "student"])
    sys.modules[module.__name__] = module
    exec(compile(tree, path, "exec"), vars(module))
    _import_ahead(tree)
    return module


def blank_methods(tree: ast.Module) -> tuple[str, ...]:
    """The functions that compute nothing. Of two with one name, the later counts."""
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    return tuple(name for name, node in functions.items() if not any(map(_works, ast.walk(node))))


def _works(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).split(".")[-1] not in SCAFFOLDING
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Store)
    return isinstance(node, ast.BinOp | ast.AugAssign)


def _provide_xrange() -> None:
    """The template takes xrange from the `future` package or, in early years, from Python 2."""
    past, past_builtins = ModuleType("past"), ModuleType("past.builtins")
    for module in (builtins, past_builtins):
        vars(module)["xrange"] = range
    vars(past)["builtins"] = past_builtins
    sys.modules.update({"past": past, "past.builtins": past_builtins})


def _import_ahead(tree: ast.Module) -> None:
    """Import what the methods will, so that a slow import does not count as a slow method."""
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    for node in (node for function in functions for node in ast.walk(function)):
        with suppress(Exception):  # the method's own import will report it
            if isinstance(node, ast.Import):
                importlib.import_module(node.names[0].name)
            elif isinstance(node, ast.ImportFrom) and node.module:
                exec(ast.unparse(node), {})
