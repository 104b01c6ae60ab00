def negate(x):
    return -1 * x
