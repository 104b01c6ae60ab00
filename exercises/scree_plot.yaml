title: Plot the variance that is kept
tags: [toolkit]
difficulty: easy
packages: [matplotlib.pyplot]
function: scree_plot(variances)
statement: |
  A plot shows at a glance how many components are worth keeping. The float array `variances` holds
  the variance along each of $d$ principal components, largest first.

  With matplotlib, draw the cumulative share of the variance, from 0 to 1, against the number of
  components, from 1 to $d$. Use a line or markers, in the current figure or a new one, and label
  both axes. You are free to add further lines or a title, to call `show()`, and to return anything.
unchanged: true
limits: {seconds: 10}
returns:
  plot: {compare: figure, marks: [line, points]}
examples:
  - {variances: [6, 3, 1], returns: {x: [1, 2, 3], y: [0.6, 0.9, 1]}}
cases:
  round numbers:
    stable: false
    inputs: {variances: "whole(1, 2, 4) + [9, 5, 2, 0]"}
  any spectrum:
    count: 3
    weight: 3
    stable: false
    inputs: {variances: "rng.uniform(2, 50) * spectrum([2, 7, 15][index], 0.8)"}
