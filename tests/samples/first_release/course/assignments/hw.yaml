title: Homework
exercises: [double, {pick: 1, tags: [scaling]}]
questions: [sum, primes, {id: essay, points: 4}]
timezone: Europe/Paris
due: 2026-03-25 23:59
late_penalty: 10% a day up to 50%
