"""Finding what an attribute stands for, on modules, classes and their instances."""

import ast
import re

from coverage_plan.evidence.source.files import module_parts
from coverage_plan.evidence.source.symbolic.dtypes import dtype_attribute
from coverage_plan.evidence.source.symbolic.meanings import meaning
from coverage_plan.evidence.source.symbolic.methods import Data, data_attribute
from coverage_plan.evidence.source.symbolic.names import GLOBAL_STATEMENT, MISSING, NameLookup
from coverage_plan.evidence.source.symbolic.operators import lift
from coverage_plan.evidence.source.symbolic.settings import option
from coverage_plan.evidence.source.symbolic.values import (
    Call,
    Class,
    Frame,
    Function,
    Instance,
    Lazy,
    Module,
    PytestMark,
    SourceValue,
    Symbol,
    alternatives,
    has_decorator,
    named,
)
from coverage_plan.evidence.source.syntax import defaults_of
from gpu_probe.language.algebra import Formula

_ASSIGNED_ATTRIBUTE = re.compile(r"\b(?:self|cls)\.(\w+) ?(?::[^=\n]{1,80})?=[^=]")


class Attributes(NameLookup):
    def attribute(self, value: SourceValue, name: str, frame: Frame) -> SourceValue:
        return lift(lambda each: self._attribute(each, name, frame), value)

    def class_body(self, of: Class) -> Frame:
        if of.body is None:
            of.body = Frame(of.scope.file, of.scope, defining=of)
            with self.new_run():
                self.execute(of.node.body, of.body)
        return of.body

    def written_in(self, found: Class | Function) -> Frame:
        """The scope that holds a definition and its decorators: for a method, the body of its class."""
        return self.class_body(found.owner) if isinstance(found, Function) and found.owner else found.scope

    def lineage(self, of: Class) -> list[SourceValue]:
        """The class and its bases in the order of look-up. A base from outside the tree is a `Symbol`."""
        if of.lineage is None:
            of.lineage = [of]
            found: list[SourceValue] = []
            for node in of.node.bases:
                written = node.value if isinstance(node, ast.Subscript) else node
                base = next(alternatives(self.evaluate(written, of.scope)), (True, None))[1]
                found += self.lineage(base) if isinstance(base, Class) else [base]
            shared_last = {id(base): base for base in reversed(found) if base is not of}
            of.lineage += reversed(shared_last.values())
        return of.lineage

    def classes(self, of: Class) -> list[Class]:
        return [each for each in self.lineage(of) if isinstance(each, Class)]

    def member(self, of: Class, name: str, after: Class | None = None) -> SourceValue:
        classes = self.classes(of)
        for each in classes[classes.index(after) + 1 :] if after in classes else classes:
            if name in (variables := self.class_body(each).variables):
                return self.force(variables[name])
        return MISSING

    def _attribute(self, value: SourceValue, name: str, frame: Frame) -> SourceValue:
        if isinstance(value, Symbol):
            if f".{value.path}".endswith(".config.option"):
                return option(name, False, self.files, frame.file)
            if (known := dtype_attribute(value, name)) is not None:
                return known
            return self.symbol(f"{value.path}.{name}", None if value.key == value.path else (value.key, name))
        if isinstance(value, Module):
            return self._module_attribute(value, name)
        if isinstance(value, Instance) and name in value.attributes:
            return self.force(value.attributes[name])
        if isinstance(value, Instance | Class):
            return self._class_attribute(value, name, frame)
        if isinstance(value, Formula) and name == "value":  # of a flag
            return value
        if isinstance(value, PytestMark):
            return self._mark_attribute(value, name)
        if isinstance(value, Function) and name == "__name__":
            return value.qualname[-1]
        if isinstance(value, Function) and name in self.function_attributes.get(value.node, ()):
            return self.force(self.function_attributes[value.node][name])
        return data_attribute(value, name) if isinstance(value, Data) else Symbol(f".{name}")

    def _module_attribute(self, module: Module, name: str) -> SourceValue:
        path = f"{module.name}.{name}"
        if (known := meaning("trusted", path)) is not None:
            return known
        frame = self.module(module.file) if module.file else None
        if frame and (value := self._in_module(name, frame, set())) is not MISSING:
            is_being_imported = isinstance(value, Lazy) and value.origin and value.value is MISSING
            if not is_being_imported:  # `from . import sub`, in the package's own file
                changes = self._is_reassigned(name, frame.file, GLOBAL_STATEMENT)
                return self.or_guess(Symbol(path) if changes else self.force(value), path)
        inner = self.files.at((*module_parts(module.file), name)) if module.file else None
        inner = inner or self.files.imported(path, module.importer)
        return Module(path, inner, module.importer) if inner else self.symbol(path)

    def _class_attribute(self, value: Instance | Class, name: str, frame: Frame) -> SourceValue:
        of = value if isinstance(value, Class) else value.of
        if of is None:
            return self.symbol(f".{name}", object())
        path = f"{of.node.name}.{name}"
        if name == "__name__":
            return of.node.name
        if name == "__class__":
            return of
        if any(isinstance(base, Symbol) and base.path.endswith("Enum") for base in self.lineage(of)):
            return named(path, exists=True)
        if (known := meaning("trusted", path)) is not None:
            return known
        found = self.member(of, name, value.after if isinstance(value, Instance) else None)
        if isinstance(found, Function):
            return self._bound(found, value, of, frame)
        if found is MISSING and (made := self._set_at_creation(of, name)) is not MISSING:
            return made
        if found is MISSING or any(
            self._is_reassigned(name, c.scope.file, _ASSIGNED_ATTRIBUTE) for c in self.classes(of)
        ):
            return self.symbol(path, object())
        return found

    def _set_at_creation(self, of: Class, name: str) -> SourceValue:
        """An attribute that a metaclass or `__init_subclass__` copies from the class's keywords."""
        keywords = {each.arg: each.value for each in of.node.keywords}
        written = [
            (each.value, base.scope)
            for base in self.classes(of)
            for each in base.node.keywords
            if each.arg == "metaclass"
        ]
        metaclasses = [found for node, scope in written if isinstance(found := self.evaluate(node, scope), Class)]
        makers = [self.member(each, method) for each in metaclasses for method in ("__new__", "__init__")]
        for maker in (*makers, self.member(of, "__init_subclass__", after=of)):
            body = self.body(maker) if isinstance(maker, Function) else None
            for statement in body if isinstance(body, list) else ():
                match statement:
                    case ast.Assign([ast.Attribute(ast.Name(), target)], ast.Name(given)) if target == name:
                        assert isinstance(maker, Function)
                        if given in keywords:
                            return self.evaluate(keywords[given], of.scope)
                        default = defaults_of(maker.node).get(given)
                        return self.evaluate(default, maker.scope) if default else MISSING
        return MISSING

    def _bound(self, method: Function, value: Instance | Class, of: Class, frame: Frame) -> SourceValue:
        if has_decorator(method.node, "classmethod"):
            return Function(method.node, method.scope, method.qualname, method.owner, of)
        if isinstance(value, Class) or has_decorator(method.node, "staticmethod") or method.owner is None:
            return method
        receiver = Instance(of, value.attributes, value.owner) if value.after else value
        bound = Function(method.node, method.scope, method.qualname, method.owner, receiver)
        is_property = has_decorator(method.node, "property", "cached_property")
        return self.call(bound, Call((), {}, frame, method.node)) if is_property else bound

    def _mark_attribute(self, mark: PytestMark, name: str) -> SourceValue:
        from_table = {"name": mark.name, "args": mark.call.args, "mark": mark, "with_args": mark}
        return mark.keywords() if name == "kwargs" else from_table.get(name, Symbol())
