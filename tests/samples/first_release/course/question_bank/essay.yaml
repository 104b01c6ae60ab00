title: Why centre?
kind: written
prompt: Why is data centred first?
rubric: {Names the mean: 1, Says what goes wrong: 2}
solution: Otherwise the first direction points at the mean.
