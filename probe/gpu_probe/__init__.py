"""Ask a runner what its GPUs can do.

Every pytest run of our users imports this module, so it imports nothing until a name is used.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gpu_probe.document import CapsDocument
    from gpu_probe.gates.require import check
    from gpu_probe.inputs import InputError
    from gpu_probe.language import LanguageError, evaluate, parse
    from gpu_probe.probing import probe

__all__ = ["CapsDocument", "InputError", "LanguageError", "check", "evaluate", "parse", "probe"]

_HOMES = {
    "CapsDocument": "document",
    "InputError": "inputs",
    "LanguageError": "language",
    "check": "gates.require",
    "evaluate": "language",
    "parse": "language",
    "probe": "probing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
