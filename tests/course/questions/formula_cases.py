"""Formulas as people type them. Both the grader and the browser are held to these."""

import json

X = {"x": "real"}
XY = {"x": "real", "y": "real"}
REGRESSION = {"X": "matrix n x d", "w": "vector d", "y": "vector n", "n": "positive_integer"}


def case(answer, variables, right, wrong=(), unclear=(), **keys):
    """A question's YAML, and the credit of each text. None stands for unclear."""
    asked = {"kind": "formula", "variables": variables, "answer": answer, **keys}
    credits = {**dict.fromkeys(right, 1), **dict.fromkeys(wrong, 0), **dict.fromkeys(unclear)}
    return "\n".join(f"{key}: {json.dumps(value)}" for key, value in asked.items()), credits


CASES = {
    "sine": case(
        "2 * x * sin(x)",
        X,
        [
            "2x sin(x)",
            "2xsin(x)",
            "2x sin x",
            "sin(x)2x",
            r"$2x\sin\left(x\right)$",
            "2·x·Sin(x)",
            "f'(x) = 2*x*np.sin(x)",
            "4x sin(x/2) cos(x/2)",
            r"2 x \\sin(x).",
        ],
        ["2x cos(x)", "x sin(2x)", "0", "2x sin(x) + 1e-6", "1e20 - 1e20", "2|x| sin(x)"],
        [
            "2x sin(x",
            "2y",
            "x2",
            "2 3 x",
            "sin(x, x)",
            "1/0",
            "9^9^9^9",
            "9^9^9",
            "x^x^x^x^x",
            "__import__('os')",
            "constructor",
            "(" * 99 + "x" + ")" * 99,
            "x+" * 280 + "x",
            "x >= 2",
            "=",
            "[x, x]",
        ],
    ),
    "storage": case(
        "k (n + d)",
        dict.fromkeys("knd", "positive_integer"),
        ["kn + kd", "nk+dk", "(n+d)k", "k(n² - d²)/(n - d)"],
        ["kn + d", "knd"],
        ["KN + KD"],
    ),
    "decay": case(
        "exp(-z)",
        {"z": "real"},
        ["e^(-z)", "e^-z", "e^{-z}", "1/e^z", "e⁻ᶻ", r"\mathrm{e}^{-z}"],
        ["e^z", "2.718^-z"],
    ),
    "square": case("x^2", X, ["x²", "x**2", "xx", "|x|^2", "x^{2}", "pow(x, 2)"], ["2x", "x|x|"]),
    "bars": case(
        "abs(x)", X, ["|x|", "sqrt(x^2)", r"\left| x \right|", "max(x, -x)"], ["x", "sqrt(x)^2"]
    ),
    "surd": case(
        "sqrt(3 a)",
        {"a": "positive"},
        ["√(3a)", "√3 √a", r"\sqrt{3a}", "(3a)^0.5", "3a/√(3a)", r"\sqrt[4]{9a^2}"],
        ["3√a"],
        ["√3a"],
    ),
    "sixth": case(
        "x / 6", X, ["(x-0)/6", r"\frac16 x", r"\dfrac{x}{6}", "1/6 x", "x/2/3"], ["0.1667x"]
    ),
    "half": case("1 / (2 x)", X, ["1/(2x)", "½/x", "x^-1/2"], [], ["1/2x"]),
    "logistic": case(
        "sigmoid(z) (1 - sigmoid(z))",
        {"z": "real"},
        ["e^-z/(1+e^-z)^2", "σ(z)σ(-z)", "1/(4 cosh^2(z/2))"],
        ["sigmoid(z)", "0"],
    ),
    "softplus": case(
        "-ln(1 + e^z)", {"z": "real"}, ["log(1 - sigmoid(z))", "-z - ln(1 + e^-z)"], ["-relu(z)"]
    ),
    "one": case("1", X, ["cosh(x)^2 - sinh(x)^2", "sin²x + cos²x", "x/x"], ["x", "sign(x)"]),
    "zero": case("0", X, ["sin(pi)", "x - x", "sin^2 x + cos^2 x - 1"], ["1e-12", "1e-12 x"]),
    "bell": case("e^(-x^2)", X, ["exp(-x^2/2)^2", "1/e^(x^2)"], ["e^(-x)^2", "e^-|x|"]),
    "logs": case("ln(x^2)", X, ["2 ln|x|"], ["2 ln x"]),
    "far": case("|x - 500|", X, ["|500 - x|"], ["500 - x"]),
    "cube_root": case("cbrt(x)", X, ["x^(1/3)"], ["|x|^(1/3)"]),
    "whole": case("(-1)^n", {"n": "integer"}, ["cos(pi n)", "(-1)^(n+2)"], ["1", "cos(n)"]),
    "pairs": case("n (n - 1) / 2", {"n": "positive_integer"}, [r"\binom{n+1}{2} - n"], ["n^2/2"]),
    "bits": case(
        "ceil(log2(k))",
        {"k": "positive_integer"},
        ["⌈log₂ k⌉", r"\lceil \log_{2} k \rceil", "ceil(ln k / ln 2)"],
        ["floor(log2(k)) + 1"],
    ),
    "greek": case(
        "lambda_1 y_hat",
        {"lambda_1": "real", "y_hat": "between 0 and 1"},
        ["λ₁ŷ", r"\lambda_{1}\hat{y}", "lambda1 yhat"],
    ),
    "amplitude": case(
        "a cos(x) + arctan(x)",
        {"a": "real", "x": "real"},
        ["acos(x) + tan^-1 x", "a COS(x) + arctan x"],
    ),
    "letters": case("t r", {"t": "real", "r": "real"}, ["tr"]),
    "integral": case(
        "a x^2 / 2",
        {"x": "real", "a": "real"},
        ["ax²/2 + C", "a(x^2 - 1)/2 + a^3"],
        ["ax^2", "ax^2/2 + x", "C"],
        compare="up_to_constant",
        varying=["x"],
    ),
    "direction": case(
        "x + y",
        XY,
        ["-3x - 3y", "C(x + y)", "1e-30(x + y)"],
        ["0", "x", "|x + y|", "(1e-90)(1e-90)x", "x(x + y)"],
        compare="up_to_scale",
    ),
    "density": case(
        "e^(-a x)",
        {"x": "real", "a": "positive"},
        ["a e^(-ax)"],
        ["x e^(-ax)"],
        compare="up_to_scale",
        varying=["x"],
    ),
    "either": case("x - y", XY, ["y - x", "x - y"], ["|x - y|"], compare="up_to_sign"),
    "forbidden": case(
        "-x", XY, ["-x"], ["x"], ["cos(pi) x", "y - y - x", "-|x|"], forbid=["trig", "y", "abs"]
    ),
    "partials": case(
        "[2x, 3]",
        X,
        ["(2x, 3)", "(2x, 3)^T", r"\begin{bmatrix} 2x \\ 3 \end{bmatrix}"],
        ["(3, 2x)"],
        ["2x"],
    ),
    "gradient": case(
        "X^T (X w - y) / n",
        REGRESSION,
        [
            "X^T (Xw - y)/n",
            "1/n Xᵀ(Xw−y)",
            "(X'Xw - X'y)/n",
            "X.T @ (X @ w - y) / n",
            r"\frac{1}{n}\mathbf{X}^\top(Xw-y)",
            "X.T.dot(X.dot(w) - y)/n",
        ],
        ["X^T (Xw - y)", "X^T (Xw - y)/5", "X^T X w / n"],
        ["X(Xw - y)", "X^T (w - y)", "Xw - y", "(Xw - y)^T X / n", "tr(X) w"],
    ),
    "normal": case(
        "(X^T X)^-1 X^T y",
        REGRESSION,
        ["inv(X'X) X'y", "(X^TX)^{-1}X^Ty"],
        ["X^T y"],
        ["X^-1 y", "X^T (X X^T)^-1 y"],
    ),
    "msp": case(
        "4 (A X)^3 X^T",
        {"A": "matrix D x D", "X": "matrix D x N"},
        ["4 (AX)^3 X^T", "4(AX).^3 X'", r"4 (AX)^{\circ 3} X^T", "4((AX)⊙(AX)⊙(AX))X^T"],
        ["4 A^3 X^3 X^T"],
        ["4 (AX)^3 X"],
    ),
    "proxy": case(
        "(x·w)/(w·w) w",
        {"x": "vector", "w": "vector"},
        [
            "(x.w / w.w) w",
            "w w^T x / ||w||^2",
            r"\frac{\langle x, w\rangle}{\|w\|_2^2} w",
            "w (x^T w)/|w|²",
        ],
        ["(x·w) w", "x"],
        ["xw/ww"],
    ),
    "spectral": case(
        "tr(C) det(C)",
        {"C": "symmetric d", "Q": "orthogonal d", "I": "identity d"},
        ["tr(Q^T C Q) |C|", "sum(diag(C I)) det(C^2)/det(C)"],
        ["tr(C)"],
    ),
    "complex": case(
        "m (cos(a) + i sin(a))",
        {"m": "real", "a": "real", "i": "imaginary_unit"},
        ["m e^(ia)", "m exp(a sqrt(-1))"],
        ["m e^(-ia)", "m cos(a)"],
    ),
    "modulus": case("|z|^2", {"z": "complex"}, ["z conj(z)", "Re(z)^2 + Im(z)^2"], ["z^2"]),
    "negative": case("|c|", {"c": "nonpositive"}, ["-c"], ["c"]),
    "nested": case("|x + |10 - x||", X, ["|x+|-x+1+2+3+4||", "abs(x + abs(x - 10))"], ["10"]),
    "open": case(
        "f'(g(x, y)) + f(x)",
        {**XY, "f": "function", "f'": "function", "g": "function of 2"},
        ["f(x) + f'(g(x, y))"],
        ["f(g(x, y)) + f(x)", "f'(g(y, x)) + f(x)"],
    ),
    "high": case(
        "exp(sin(n)) (1 + sin(n)^10)^5",
        {"n": "real"},
        ["(sin^10(n) + 1)^5 e^sin(n)"],
        ["exp(cos(n)) (1 + sin(n)^10)^5"],
    ),
    "intervals": case(
        "(-inf, -1/2] U [1/2, inf)",
        {},
        ["[0.5, oo) ∪ (-∞, -0.5]", "(-inf, -1/2) U {-1/2, 1/2} U (1/2, 3] U (2, inf)"],
        ["(-inf, -1/2) U (1/2, inf)", "R"],
        ["1/2"],
        compare="set",
    ),
    "angles": case(
        "{pi/4, 5pi/4}",
        {},
        [r"\{\frac{5\pi}{4}, π/4\}", "{pi/4, pi/4, 1.25pi}"],
        ["{pi/4}", "∅"],
        compare="set",
    ),
    "numerals": case("{ {}, { {} } }", {}, ["{{∅}, ∅}"], ["{{}}", "{{}, {{{}}}}"], compare="set"),
    "roots": case("{a, -a}", {"a": "real"}, ["{|a|, -|a|}"], ["{a}"], compare="set"),
}
