"""Import a student's file as their notebook would."""

import ast
import builtins
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType


def _parse(path: Path) -> ast.Module:
    source = path.read_bytes()
    try:
        return ast.parse(source, path)
    except SyntaxError:
        if b"xrange" not in source or b"past.builtins" in source:
            raise
    # Only the Python 2 template has xrange without an import. There a tab is eight columns,
    # and print is a statement.
    return ast.parse(re.sub(rb"\bprint +(?=[^\s(])", b"printed = ", source.expandtabs(8)), path)


def import_file(path: Path) -> tuple[ModuleType, list[int]]:
    """The module, and the lines of imports that failed but that nothing uses."""
    past = ModuleType("past.builtins")  # the template takes xrange from there, or from Python 2
    vars(past)["xrange"] = vars(builtins)["xrange"] = range
    sys.modules.update({"past": past, "past.builtins": past})
    sys.dont_write_bytecode = True  # leave nothing behind in the student's folder
    os.chdir(path.parent)
    root, packages = path.parent, list[str]()
    while (root / "__init__.py").exists() and root != root.parent:  # as in cs231n/classifiers/
        root, packages = root.parent, [root.name, *packages]
    sys.path += [str(path.parent), str(root)]

    module = ModuleType(".".join([*packages, "student"]))
    module.__file__, sys.modules[module.__name__] = str(path), module
    tree = _parse(path)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | {"*"}
    skipped = []
    for node in list(tree.body):
        # Editors add such imports unasked, and the student's Python has other packages than ours.
        if isinstance(node, ast.Import | ast.ImportFrom) and used.isdisjoint(
            (alias.asname or alias.name).split(".")[0] for alias in node.names
        ):
            try:
                exec(ast.unparse(node), vars(module))
            except ImportError:
                tree.body.remove(node)
                skipped.append(node.lineno)
    exec(compile(tree, path, "exec"), vars(module))
    for inner in ast.walk(tree):  # so that a slow import inside a method is no slow method
        if isinstance(inner, ast.Import | ast.ImportFrom):
            with suppress(Exception):  # the method's own import will report it
                exec(ast.unparse(inner), {})
    return module, skipped
