title: Short
exercises: [double]
questions: [sum]
timezone: Europe/Paris
due: 2020-03-04 17:00
grace_minutes: 5
late_penalty: 10% an hour
closes: 2020-03-04 18:00
attempts: {cooldown_minutes: 10}
