title: The best single representative
tags: [derivations, terms]
difficulty: easy
kind: text
prompt: |
  Which point has the least total squared distance to the points of a cluster? Give its name.
answer: mean
accept: [average, centroid, centre of mass, center of mass, arithmetic mean, cluster mean, mean point, their mean, their average]
mistakes:
  - {name: median, answer: median, hint: 'That minimises the distances, and not their squares.'}
solution: |
  The gradient of the total is twice the sum of the differences to the points, which is zero at their mean.
