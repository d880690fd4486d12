"""Two ways to compute log(1 + exp(x)), of which only one is accurate."""

import math


def softplus(x):
    return max(x, 0.0) + math.log1p(math.exp(-abs(x)))


def naive_softplus(x):
    # For x below -37, 1 + exp(x) rounds to 1 and the result is 0.
    return math.log(1 + math.exp(x))
