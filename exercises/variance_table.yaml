title: Tabulate the variances
tags: [toolkit]
difficulty: easy
packages: [pandas]
function: variance_table(df)
statement: |
  Before compressing a table, see where its variance lies. The DataFrame `df` has numeric columns
  and text columns, and no missing values.

  Return a DataFrame with a row for each numeric column of `df`, indexed by that column's name, in
  order of falling variance. It has two columns, in either order: `variance`, with the divisor
  $n - 1$, and `share`, which is that variance over the sum of them all.
unchanged: true
types: {df: table}
returns: {table: close}
examples:
  - df: {city: [Oslo, Lima, Pune], rain: [1, 2, 3], heat: [0.0, 2.0, 4.0]}
    returns: {variance: {heat: 4, rain: 1}, share: {heat: 0.8, rain: 0.2}}
cases:
  round numbers:
    count: 2
    inputs:
      df: "{'age': rng.permutation(3), 'name': ['Al', 'Bo', 'Cy'], 'pay': whole(0, 2, 3) + [0, 5, 10]}"
  mixed columns:
    count: 4
    weight: 3
    inputs:
      n: "5 + 7 * index"
      spreads: "rng.permutation([1, 3, 9, 27])"
      df: |
        {"site": rng.choice(["north", "south"], n), "wind": rng.normal(5, spreads[0], n),
         "birds": rng.integers(0, 5 * spreads[1], n), "code": rng.integers(10, 99, n).astype(str),
         "dust": rng.normal(0, spreads[2], n), f"probe {index}": rng.normal(90, spreads[3], n)}
    require: len({*df.var(numeric_only=True).round(6)}) == 4 and df.var(numeric_only=True).idxmax() != "wind"
  a constant column:
    count: 2
    inputs:
      df: "{'flat': [7.0] * 4, 'tag': list('abcd'), 'tiny': rng.normal(0, 0.1, 4), 'note': list('wxyz')}"
