"""Kernels that only other kernels call.

numba optimises every function and makes machine code of it, and then does both again in each
caller. Only an entry's machine code is ever run, so the others stop at LLVM's own language.
"""

from types import FunctionType
from typing import Any, Self

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

OPTIONS = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class InnerKernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: FunctionType, **options: Any) -> None:
        super().__init__(function, targetoptions=OPTIONS | options, pipeline_class=_Compiler)

    def get_call_template(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Compile once, where numba would compile again for each literal argument that it meets."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


def adopt_inner_kernels(entry: Any) -> None:
    """Show them their Python objects, which `print` needs, as numba does for a cached entry."""
    [compiled] = entry.overloads.values()
    for environment in compiled._find_referenced_environments():
        compiled.codegen.set_env(environment.env_name, environment)


class _Compiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: FunctionType) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Self:
        """numba asks for it only to call `set_env`, which needs machine code."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        pass
