"""Homework (26 points)

These exercises were drawn for you. Other students may have other ones.

Fill in each function, and keep its name. Check your work with: python check.py
"""

import numpy as np


# 1. Double a vector (10 points)
def double(x):
    """Double a vector.

    Return $2 x$.

    All the cases together may take 2 s.

    Examples:

    double(x=np.array([0.0, 0.0]))
    # returns [0, 0]
    """
    return 2 * x


# 2. Negate a vector (10 points)
def negate(x):
    """Negate a vector.

    Return $-1 x$.

    All the cases together may take 2 s.

    Examples:

    negate(x=np.array([0.0, 0.0]))
    # returns [0, 0]
    """
    return -1 * x


# ## Questions
#
# Type each answer between its quotes, and keep the name before it as it is: the name says which numbers you were given. Arithmetic such as `11/sqrt(2)` is accepted.
#
# These questions were drawn for: `s1`

# ### Question 1. A sum (1 point)
#
# What is 171 plus 1?
#
# Give one number, exactly.

answer_sum_26ddb0b63795 = "172"

# ### Question 2. Primes (1 point)
#
# Which are prime?
#
# - **A.** two
# - **B.** three
# - **C.** four
#
# Choose all that apply. A wrong choice takes away credit. Answer by letter.

answer_primes_26ddb06b5351 = "A, B"

# ### Question 3. Why centre? (4 points)
#
# Why is data centred first?
#
# Answer in a few sentences.

answer_essay_26ddb041ac7a = """
So that the mean is not the first direction.
"""
