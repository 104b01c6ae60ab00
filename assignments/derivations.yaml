title: Derivations
introduction: |
  Most answers here are formulas, and any equal form is right. Vectors are columns.
questions:
  - {pick: 2, tags: [derivations, compressing]}
  - {pick: 3, tags: [derivations, variance]}
  - {pick: 3, tags: [derivations, gradients]}
  - {pick: 1, tags: [derivations, coding]}
  - {pick: 1, tags: [derivations, terms]}
