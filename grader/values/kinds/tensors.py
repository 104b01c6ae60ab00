"""PyTorch's tensors and modules.

As a result, a tensor is the array of its values, and a module the dict of its parameters.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from ..description import write_part
from ..kind import Kind, Opaque
from ..numbers import Array


class Tensors(Kind):
    library = ("torch.Tensor",)

    def to_plain(self, value: Any) -> Any:
        if value.is_meta:
            return Opaque("Tensor without data")
        if value.is_nested:
            return list(value.unbind())
        return _as_array(value)

    def show(self, value: Any, digits: int, depth: int) -> str:
        notes = f"{value.dtype}{', requires grad' if value.requires_grad else ''}"
        array = _as_array(value)
        wide = array.astype(float) if array.dtype.kind == "f" else array
        return f"{write_part(wide, digits, depth)}\ntensor of {notes}"

    def numbers(self, value: Any) -> list[Array]:
        # In half precision the smallest step is already more than any tolerance.
        coarse = value.is_floating_point() and value.element_size() < 4
        return [] if coarse or not _is_dense(value) else [_as_array(value)]

    def with_numbers(self, value: Any, numbers: list[Array]) -> Any:
        torch = sys.modules["torch"]
        old, exact = value.detach(), torch.tensor(numbers[0])
        moved = exact.to(old.dtype) if old.is_floating_point() or old.is_complex() else exact
        if old.is_floating_point():
            # Where single precision rounds the step away, take the least step that it has.
            least = torch.nextafter(old, torch.where(exact > old, torch.inf, -torch.inf).to(old))
            moved = torch.where((moved == old) & old.isfinite(), least, moved)
        return moved.requires_grad_(value.requires_grad)

    def to_source(self, value: Any, write: Callable[[Any], str], imports: set[str]) -> str | None:
        if not _is_dense(value):
            return None
        imports.add("import torch")
        options = f"dtype={value.dtype}{', requires_grad=True' * value.requires_grad}"
        return f"torch.tensor({write(_as_array(value))}, {options})"

    def reduce(self, value: Any) -> Any:
        """PyTorch's own pickle holds the address of the tensor's memory."""
        torch = sys.modules["torch"]
        if type(value) is torch.nn.Parameter:
            return torch.nn.Parameter, (value.detach(), value.requires_grad)
        if type(value) is not torch.Tensor or not _is_dense(value):
            return NotImplemented
        make = partial(torch.tensor, dtype=value.dtype, requires_grad=value.requires_grad)
        return make, (_as_array(value),)


class Modules(Kind):
    library = ("torch.nn.Module",)

    def to_plain(self, value: Any) -> Any:
        return dict(value.state_dict())

    def show(self, value: Any, digits: int, depth: int) -> str:
        return repr(value)


def _is_dense(tensor: Any) -> bool:
    return tensor.layout == sys.modules["torch"].strided and not tensor.is_quantized


def _as_array(tensor: Any) -> Array:
    tensor = tensor.detach()
    tensor = tensor.dequantize() if tensor.is_quantized else tensor.to_dense()
    # NumPy lacks most of PyTorch's narrow types, such as bfloat16.
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    elif tensor.is_complex() and tensor.element_size() < 8:
        tensor = tensor.cfloat()
    array: Array = tensor.numpy(force=True)
    return array
