title: The bits of any quantized image
tags: [derivations, coding]
difficulty: medium
kind: parts
variables: {n: positive_integer, k: positive_integer}
prompt: |
  An image has $n$ pixels of 24 bits. It is stored as a codebook of $k$ such colours, and a code of
  a whole number of bits for each pixel.
parts:
  - kind: formula
    name: bits
    prompt: How few bits can a code have? You may use ceil, floor and $\log_2$.
    answer: ceil(log2(k))
    mistakes:
      - {name: fractional_bits, answer: log2(k), hint: A code has a whole number of bits.}
      - {name: rounds_down, answer: floor(log2(k)), hint: Two bits cannot tell five colours apart.}
  - kind: formula
    prompt: How many bits does the whole image then take?
    answer: 24 k + n ceil(log2(k))
    carried: 24 k + n bits
    mistakes:
      - {name: forgets_the_codebook, answer: n ceil(log2(k)), hint: The codebook must be stored too.}
solution: |
  With $b$ bits there are $2^b$ codes, so $b = {{ answer[0] }}$. The codebook adds 24 bits for each
  colour, which makes ${{ answer[1] }}$.
