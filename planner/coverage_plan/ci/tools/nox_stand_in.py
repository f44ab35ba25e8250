"""A noxfile as a script that runs its own sessions, for the reader of scripts. It is only read, like any other.

Its arguments are a pattern for each name that is asked for, with line breaks between, the tags, and the posargs.
"""

import ast
from functools import lru_cache

from coverage_plan.evidence.source.syntax import parse

_BEFORE = """
import os as _os, re as _re, subprocess as _subprocess, sys as _sys

class _Session:
    def __init__(self, name, posargs):
        self.name, self.posargs, self.env, self.interactive = name, list(posargs), {}, False
    def run(self, *words, env=None, **settings):
        return _subprocess.check_output(list(words), env={**_os.environ, **self.env, **(env or {})})
    run_always = run_install = run
    def install(self, *words, **settings):
        self.run("pip", "install", *words)
    conda_install = install
    def notify(self, target, posargs=None):
        _nox.queue.extend([(each, self.posargs if posargs is None else posargs) for each in _nox.named(target)])
    def chdir(self, folder):
        left = _Left(_os.getcwd())
        _os.chdir(folder)
        return left
    cd = chdir
    def log(self, *words):
        pass
    warn = debug = skip = error = log

class _Left:
    def __init__(self, folder):
        self.folder = folder
    def __enter__(self):
        pass
    def __exit__(self, *error):
        _os.chdir(self.folder)

class _Function:
    def __init__(self, function):
        self.function, self.rows = function, [{}]
    def __call__(self, *given, **keywords):
        return self.function(*given, **keywords)

class _Options:
    sessions = None

class _Nox:
    options, all, queue = _Options(), [], []
    def own(self, function):
        return function if isinstance(function, _Function) else _Function(function)
    def named(self, target):
        name = _re.sub(r"(-[0-9.]+)?([(].*)?$", "", target) if isinstance(target, str) else target.name
        return [each for each in self.all if each.name == name] or _sys.exit(1)
    def session(self, function=None, name=None, default=True, tags=(), requires=(), _name=None, **settings):
        def add(function):
            made = self.own(function)
            made.name, made.default, made.tags, made.requires = name or _name, default, tags or (), requires or ()
            self.all.append(made)
            return made
        return add(function) if function else add
    def param(self, *values, **settings):
        return _Param(values)
    def parametrize(self, names, values, **settings):
        names = [each.strip() for each in names.split(",")] if isinstance(names, str) else names
        rows = [v.values if isinstance(v, _Param) else [v] if len(names) == 1 else v for v in values]
        def add(function):
            made = self.own(function)
            made.rows = [{**old, **dict(zip(names, row))} for old in made.rows for row in rows]
            return made
        return add
    def main(self):
        pass

class _Param:
    def __init__(self, values):
        self.values = values

_nox = _Nox()
"""
_AFTER = """
_patterns, _tags, _posargs = _sys.argv[1].splitlines(), _sys.argv[2].split(), _sys.argv[3:]
_picked = []
for _pattern in _patterns:
    _picked += [each for each in _nox.all if _re.fullmatch(_pattern, str(each.name))] or _sys.exit(1)
if _tags and not _patterns:
    _picked = [each for each in _nox.all if set(each.tags) & set(_tags)] or _sys.exit(1)
elif not _patterns and _nox.options.sessions:
    _picked = [each for name in _nox.options.sessions for each in _nox.named(name)]
elif not _patterns:
    _picked = [each for each in _nox.all if each.default]
_nox.queue, _done, _home = [(each, _posargs) for each in _picked], [], _os.getcwd()
for _each, _given in _nox.queue:
    if _each not in _done:
        _done.append(_each)
        _nox.queue.extend([(other, _posargs) for name in _each.requires for other in _nox.named(name)])
        for _row in _each.rows:
            _os.chdir(_home)
            _each.function(_Session(_each.name, _given), **{k: v for k, v in _row.items() if k != "python"})
"""


class _WithoutNox(ast.NodeTransformer):
    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        others = [each for each in node.names if each.name.partition(".")[0] != "nox"]
        own = [f"{each.asname or 'nox'} = _nox" for each in node.names if each not in others]
        return [*([ast.Import(others)] if others else []), *ast.parse("\n".join(own)).body]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.module not in ("nox", "nox_uv", "nox_poetry") or node.names[0].name == "*":
            return [node]
        return ast.parse("\n".join(f"{each.asname or each.name} = _nox.{each.name}" for each in node.names)).body

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """A function that is read does not know its name, so its decorator is told."""
        for at, decorator in enumerate(node.decorator_list):
            call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
            if ast.unparse(call.func).rpartition(".")[2] == "session":
                named = ast.keyword("_name", ast.Constant(node.name))
                node.decorator_list[at] = ast.Call(call.func, call.args, [*call.keywords, named])
        return self.generic_visit(node)


@lru_cache(maxsize=16)
def as_a_script(text: str) -> str:
    """The text must be one that can be parsed."""
    return _BEFORE + ast.unparse(_WithoutNox().visit(parse(text))) + _AFTER
