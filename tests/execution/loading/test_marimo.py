from tests.execution.loading.uploads import answer, load

START = 'import marimo\n\n__generated_with = "0.19.7"\napp = marimo.App(width="medium")\n'
END = '\nif __name__ == "__main__":\n    app.run()\n'


def cell(body, parameters="", options=""):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"@app.cell{options}\ndef _({parameters}):\n{lines}"


def test_cells_run_in_the_order_of_their_dependencies():
    cells = [
        cell("def f(k=K):\n    return k + N\nreturn (f,)", "K, N"),
        cell("K = N * 20\nmo.md('Text')\nreturn (K,)", "N, mo"),
        cell("import marimo as mo\nN = 2\nreturn mo, N"),
    ]
    function, located = load(START + "".join(cells) + END)
    assert (function(), located.notes) == (42, ())


def test_a_name_with_an_underscore_is_private_to_its_cell():
    cells = [cell("_k = 42\ndef f():\n    return _k\nreturn (f,)"), cell("_k = 0\nreturn")]
    assert answer(START + "".join(cells) + END) == 42


def test_the_setup_cell_and_functions_of_their_own():
    body = "with app.setup:\n    import math\n@app.function\ndef f():\n    return math.floor(42.5)"
    assert answer(START + body + END) == 42


def test_a_disabled_cell_defines_nothing():
    disabled = cell("def f():\n    return 0\nreturn (f,)", options="(disabled=True)")
    assert load(START + disabled + END)[1].state == "missing"


def test_an_unparsable_cell_is_an_error_at_its_line():
    body = (
        'app._unparsable_cell(\n    r"""\n    def f()\n        return 1\n    """,\n    name="_"\n)'
    )
    _, located = load(START + body + END)
    assert (located.state, located.raised.frames[0].line) == ("broken", 7)
