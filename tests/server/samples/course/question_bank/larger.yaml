title: Larger
kind: choice
prompt: Which is larger?
shuffle: false
choices: [{text: ten, right: true}, nine]
solution: Ten comes after nine.
