"""What common exceptions mean. The first entry that fits is used."""

from typing import NamedTuple


class Explanation(NamedTuple):
    """`{}` in `means` is the name that `pattern` captures, or else `unquoted`."""

    type: str
    pattern: str
    name: str
    means: str
    advice: str
    unquoted: str = "a name"


# fmt: off
EXPLANATIONS = (
    Explanation(
        "UnboundLocalError", r"variable '(\w{1,40})'", "unset_variable",
        "{} is used before it has a value",
        "It may be set only inside a loop or a branch that did not run, or further down.",
        "a variable",
    ),
    Explanation(
        "NameError", r"name '(np|numpy|math|random|scipy)' is not", "missing_import",
        "{} is used but never imported",
        "The file that you hand in needs its own imports, even if your notebook has run them.",
        "a module",
    ),
    Explanation(
        "NameError", r"name '(\w{1,40})'", "undefined_name",
        "{} is not defined",
        "Check its spelling. If it works for you, it may be left over from a cell that has since "
        "changed: restart, and run everything from the top.",
    ),
    Explanation(
        "ModuleNotFoundError", r"named '([\w.]{1,40})'", "missing_module",
        "{} is not available where your work is graded",
        "Use only the libraries that the task allows, and hand in any files of your own.",
        "a module",
    ),
    Explanation(
        "RuntimeError", "does not require grad and does not have a grad_fn", "cut_gradient",
        "the gradient is cut, so that nothing can flow back from the result",
        "`.item()`, `.detach()`, `.data`, `torch.tensor(...)` around a tensor and "
        "`torch.no_grad()` all cut it. Use only PyTorch's own operations on the way.",
    ),
    Explanation(
        "RuntimeError", r"Can't call numpy\(\) on Tensor that requires grad", "cut_gradient",
        "a tensor that carries a gradient is handed to NumPy, which would cut it",
        "Use PyTorch's own functions, such as `torch.sum` in place of `np.sum`.",
    ),
    Explanation(
        "RuntimeError", "modified by an inplace operation|in-place operation", "in_place_gradient",
        "a tensor that the gradient needs is changed in place",
        "Write `x = x + y` in place of `x += y`, and update weights under `torch.no_grad()`.",
    ),
    Explanation(
        "RuntimeError", "backward through the graph a second time", "backward_twice",
        "`backward` runs twice through the same computation",
        "Compute the loss anew in each step of the loop.",
    ),
    Explanation(
        "RuntimeError", "same dtype|expected scalar type", "mixed_precision",
        "it mixes tensors of different types, such as float32 and float64",
        "NumPy's arrays are float64, and PyTorch's layers float32. Convert with `.float()`.",
    ),
    Explanation(
        "RuntimeError", "shapes cannot be multiplied|must match the size of tensor",
        "tensor_shapes", "the shapes of two tensors do not fit together",
        "Print each `.shape`. `nn.Linear(a, b)` takes rows of a numbers, and gives rows of b.",
    ),
    Explanation(
        "RuntimeError", r"(?s)in loading state_dict.*(?:Missing|Unexpected) key", "layer_names",
        "the test cannot load its weights, as your module's layers are not those of the task",
        "Print `.state_dict().keys()`. Each layer must be stored on `self` under the task's name, "
        "and there must be no others with weights.",
    ),
    Explanation(
        "RuntimeError", r"(?s)in loading state_dict.*size mismatch", "layer_sizes",
        "the test cannot load its weights, as a layer of your module has another size",
        "Print the module, and compare each layer's inputs and outputs with the task.",
    ),
    Explanation(
        "AssertionError", "not compiled with CUDA", "no_gpu",
        "it asks for a GPU, and work is graded on the CPU",
        "Leave tensors where they are, or ask `torch.cuda.is_available()` first.",
    ),
    Explanation(
        "AttributeError", r"before Module\.__init__\(\) call", "missing_super_init",
        "a layer is added to a module that has not been set up",
        "Begin `__init__` with `super().__init__()`.",
    ),
    Explanation(
        "TypeError", "reduction .* with string dtype|[Cc]ould not convert .*to numeric",
        "text_column", "it does arithmetic on a column of text",
        'Keep the numeric columns first, with `select_dtypes("number")` or `numeric_only=True`.',
    ),
    Explanation(
        "LinAlgError", "did not converge|infs or NaNs", "not_finite",
        "a matrix routine gave up, which usually means that it was given NaN or infinity",
        "Look earlier for a division by zero, a root of a negative number, or values that grow "
        "at every step.",
    ),
    Explanation(
        "LinAlgError", "[Ss]ingular matrix", "singular_matrix",
        "it inverts a matrix that has no inverse",
        "Does the task promise that this matrix is invertible? Think whether you need its inverse.",
    ),
    Explanation(
        "LinAlgError", "must be square|-dimensional array given", "shape_mismatch",
        "a matrix routine was given an array of a shape that it cannot take",
        "Print the shape of that array, and compare it with the shape in the formula.",
    ),
    Explanation(
        "ValueError", "matmul: Input operand . does not have enough", "shape_mismatch",
        "one side of a matrix product is a single number",
        "A matrix product needs two arrays. Scaling by a number is an ordinary multiplication.",
    ),
    Explanation(
        "ValueError", "mismatch in its core dimension|not aligned", "shape_mismatch",
        "the shapes in a matrix product do not fit",
        "The left factor needs as many columns as the right one has rows. Write down each shape, "
        "and check the order of the factors and which are transposed.",
    ),
    Explanation(
        "ValueError", "broadcast", "shape_mismatch",
        "two arrays are combined entry by entry, but their shapes do not fit",
        "NumPy lines shapes up from the last axis. Print both, and decide whether you meant a "
        "matrix product, a transpose or an extra axis.",
    ),
    Explanation(
        "ValueError", "cannot reshape", "shape_mismatch",
        "an array is reshaped to a size that it does not have",
        "Take sizes from the inputs rather than from an example.",
    ),
    Explanation(
        "ValueError", "truth value of an", "array_as_condition",
        "a whole array is used where one true or false is needed",
        "Comparing arrays gives an answer for each entry. Do you mean all of them, or any?",
    ),
    Explanation(
        "ValueError", "values to unpack", "wrong_unpacking",
        "a value is split among more or fewer names than it has parts",
        "Check how many results the call on that line gives, or how many axes the array has.",
    ),
    Explanation(
        "ValueError", "with a sequence", "shape_mismatch",
        "an array is put where a single number, or an array of another length, belongs",
        "Compare the shape of what you store with the shape of the place that you store it in.",
    ),
    Explanation(
        "ValueError", "zero-size array|empty sequence|is empty|need at least one", "empty_sequence",
        "an operation that needs at least one value was given none",
        "Think about which inputs leave that collection empty, and what should happen then.",
    ),
    Explanation(
        "ValueError", "math domain error|expected a (?:nonnegative|positive) input", "domain_error",
        "a function such as a root or a logarithm was given a number outside its domain",
        "Check the signs. Rounding can also turn an exact zero into a tiny negative number.",
    ),
    Explanation(
        "AxisError", "", "wrong_axis",
        "it names an axis that the array does not have",
        "Axes count from 0, and a vector has only one. Print the array's shape.",
    ),
    Explanation(
        "IndexError", "too many indices|invalid index to scalar", "too_many_indices",
        "a value is indexed along more axes than it has",
        "Print its shape: an earlier sum or index may have removed an axis.",
    ),
    Explanation(
        "IndexError", "only integers|must be of integer", "non_integer_index",
        "something other than integers is used as an index",
        "Division gives floats, and a new NumPy array holds floats unless you ask otherwise.",
    ),
    Explanation(
        "IndexError", "boolean index did not match", "shape_mismatch",
        "a mask has a different length from the axis that it selects from",
        "Check which axis runs over the points, in the mask and in the array.",
    ),
    Explanation(
        "IndexError", "out of (?:bounds|range)", "index_out_of_range",
        "an index lies beyond the end",
        "Indices run from 0 to one less than the length. Take lengths from the inputs, and check "
        "that rows and columns are not confused.",
    ),
    Explanation(
        "ZeroDivisionError", "", "division_by_zero",
        "it divides by zero",
        "Find which inputs make that divisor zero, and what the task says should happen then.",
    ),
    Explanation(
        "TypeError", "Cannot cast ufunc", "integer_array",
        "a result is stored in place in an array whose type cannot hold it",
        "An array keeps the type that it was made with: one of integers cannot take fractions.",
    ),
    Explanation(
        "TypeError", "bitwise_xor|for \\^", "caret_as_power",
        "`^` is applied to numbers that are not integers",
        "In Python that sign means exclusive or. A power is written differently.",
    ),
    Explanation(
        "TypeError", "'NoneType'", "none_used",
        "a value that it works with is None",
        "A helper with no `return` gives None, and so does a method that works in place.",
    ),
    Explanation(
        "TypeError", "not callable", "not_callable",
        "something that is not a function is called",
        "Look for a missing multiplication sign, round brackets used to index, or a variable "
        "that has taken a function's name.",
    ),
    Explanation(
        "TypeError", "interpreted as an integer|indices must be integers", "non_integer_index",
        "a count or an index is not an integer",
        "Division gives a float even when it comes out even, and a shape is not a length.",
    ),
    Explanation(
        "TypeError", "arrays can be converted to", "array_as_number",
        "a whole array is used where a single number is needed",
        "Print its shape. Should it have been summed, or given to NumPy instead of `math`?",
    ),
    Explanation(
        "ValueError", "can only convert an array of size 1", "array_as_number",
        "a whole array is used where a single number is needed",
        "Print its shape, and follow that back to the step at which it grew.",
    ),
    Explanation(
        "TypeError", "multiply sequence|concatenate list|operand.*'list'", "list_arithmetic",
        "it does arithmetic on a list",
        "Lists repeat and join. Only arrays do arithmetic entry by entry.",
    ),
    Explanation(
        "TypeError", "not subscriptable|not iterable|has no len|unsized|non-iterable",
        "not_a_sequence",
        "a single value is treated as a collection",
        "Print that value and its type. It may be a number, or a function that was never called.",
    ),
    Explanation(
        "TypeError", "positional argument|keyword argument", "wrong_call",
        "it calls a function with arguments that the function does not take",
        "Compare the call on that line with the function's definition.",
    ),
    Explanation(
        "AttributeError", "was removed|ndarray' object has no attribute '(?:ptp|itemset)'",
        "removed_numpy_alias",
        "it uses something that has been removed from NumPy",
        "Older tutorials still show it. NumPy's current documentation names what replaces it.",
    ),
    Explanation(
        "AttributeError", "'NoneType'", "none_used",
        "a value that it works with is None",
        "A helper with no `return` gives None, and so does a method that works in place.",
    ),
    Explanation(
        "AttributeError", r"has no attribute '(\w{1,40})'", "unknown_attribute",
        "it asks for {}, which that value or module does not have",
        "Check the spelling, and the value's type: a list lacks most of what an array has.",
        "an attribute",
    ),
    Explanation(
        "KeyError", "", "missing_key",
        "it looks up a key that is not in the dictionary",
        "Think about which inputs lead to a key that was never stored.",
    ),
    Explanation(
        "OverflowError", "", "overflow",
        "a number is too large for its type",
        "Check the type of your numbers, and whether they grow at every step.",
    ),
    Explanation(
        "RecursionError", "", "endless_recursion",
        "calls are nested too deeply",
        "Does each call move nearer to a case that ends the recursion? A loop has no such limit.",
    ),
    Explanation(
        "AssertionError", "", "failed_assertion",
        "an assertion fails on an input that the task allows",
        "Compare what it demands with what the task promises. Floats are seldom exactly equal.",
    ),
    Explanation(
        "NotImplementedError", "", "unfinished",
        "it reaches a part that is not written yet",
        "If that part is finished, remove the placeholder that came with the template.",
    ),
    Explanation(
        "EOFError", "", "reads_input",
        "it waits for something to be typed",
        "Everything that the function needs arrives in its parameters.",
    ),
    Explanation(
        "FileNotFoundError", "", "missing_file",
        "it opens a file that is not there when your work is graded",
        "Work on the function's parameters, and on the data files that the task names.",
    ),
    Explanation(
        "PermissionError", "", "not_permitted",
        "it does something that is not allowed while your work is graded",
        "Graded code cannot start processes (as `multiprocessing` does), use the network, or "
        "open files outside its own folder.",
    ),
)

REMOVED_FROM_NUMPY = {
    "float": "float", "int": "int", "bool": "bool", "complex": "complex", "object": "object",
    "str": "str", "float_": "np.float64", "complex_": "np.complex128", "NaN": "np.nan",
    "NAN": "np.nan", "Inf": "np.inf", "Infinity": "np.inf", "infty": "np.inf", "PINF": "np.inf",
    "NINF": "-np.inf", "product": "np.prod", "cumproduct": "np.cumprod", "alltrue": "np.all",
    "sometrue": "np.any", "round_": "np.round", "mat": "np.asmatrix", "asfarray": "np.asarray",
    "asscalar": "ndarray.item", "trapz": "np.trapezoid", "in1d": "np.isin", "msort": "np.sort",
    "row_stack": "np.vstack", "math": "math",
}
# fmt: on
