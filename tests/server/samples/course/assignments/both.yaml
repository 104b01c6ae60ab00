title: Both
exercises: [double, halve]
questions: [sum, primes, larger]
attempts: {keep: latest}
