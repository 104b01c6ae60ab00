title: Primes
kind: multiple
prompt: Which are prime?
shuffle: false
choices: [{text: two, right: true}, {text: three, right: true}, four]
solution: Four is two times two.
