"""Finding pairs of students whose work is more alike than independent work would be.

`live_code` drops what has no part in an answer, and `features` hashes the rest. `fingerprints`
does both for one upload. `rarity` weighs shared features by how few students have them, and
`pairs` adds the other evidence and keeps the pairs that chance does not explain.
"""
