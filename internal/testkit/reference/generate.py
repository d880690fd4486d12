"""Computes values.json with mpmath, and with no code of lemmacheck's.

    python3 generate.py | diff - values.json

Each value comes from its definition, by enumeration or quadrature, where the catalog often has a closed form.
The ids name the claims in theory/claims, and model_m.claim and model_g.claim describe the two models.
"""

import json
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from mpmath import (binomial, cosh, diff, e, exp, factorial, findroot, fprod, fsum, inf, log, mp, mpf, ncdf, npdf, nstr, pi,
                    quad, sqrt, tanh)

DIGITS = 40
# The spare digits cover cancellation, of which no value here has more than a few.
mp.dps = DIGITS + 15
HALF = mpf(1) / 2


def number(text):
    fraction = Fraction(text)
    return mpf(fraction.numerator) / fraction.denominator


def numbers(inputs, names):
    return [number(inputs[name]) for name in names.split()]


def mean(terms):
    terms = list(terms)
    return fsum(terms) / len(terms)


def maximum(f, near):
    return f(findroot(lambda x: diff(f, x), near))


def sides(name, inputs, lhs, rhs):
    return [(name + ".lhs", inputs, lhs), (name + ".rhs", inputs, rhs)]


class Family:
    """Densities exp(x theta - psi(theta)) h(x), on some atoms or from a low end to infinity."""

    def __init__(self, psi, h, atoms=None, low=None):
        self.psi, self.h, self.atoms, self.low = psi, h, atoms, low

    def density(self, theta):
        psi = self.psi(theta)
        return lambda x: exp(x * theta - psi) * self.h(x)

    def total(self, f, kink=1):
        return fsum(f(x) for x in self.atoms) if self.atoms else quad(f, [self.low, kink, inf])

    def lsd(self, *thetas):
        p, q, r = map(self.density, thetas)
        return self.total(lambda x: (p(x) - q(x)) ** 2 / r(x))


FAMILIES = {
    "gaussian": Family(lambda t: t**2 / 2, npdf, low=-inf),
    "sign": Family(lambda t: log(2 * cosh(t)), lambda x: 1, atoms=[-1, 1]),
    "bernoulli": Family(lambda t: log(1 + exp(t)), lambda x: 1, atoms=[0, 1]),
    # At the rates used here, the terms that are left out are below 1e-100.
    "poisson": Family(exp, lambda x: 1 / factorial(x), atoms=range(100)),
    "gamma3": Family(lambda t: -3 * log(-t), lambda x: x**2 / 2, low=0),
}
SIGN = FAMILIES["sign"]


def divergences(name, theta_p, theta_q, theta_r):
    inputs = {"family": name, "theta_p": theta_p, "theta_q": theta_q}
    family, tp, tq = FAMILIES[name], number(theta_p), number(theta_q)
    p, q = family.density(tp), family.density(tq)
    crossing = (family.psi(tp) - family.psi(tq)) / (tp - tq)
    yield f"family.{name}.psi", inputs, family.psi(tp)
    yield f"family.{name}.kl", inputs, family.total(lambda x: p(x) * log(p(x) / q(x)))
    yield f"family.{name}.h2", inputs, family.total(lambda x: (sqrt(p(x)) - sqrt(q(x))) ** 2 / 2)
    yield f"family.{name}.tv", inputs, family.total(lambda x: abs(p(x) - q(x)) / 2, crossing)
    yield f"family.{name}.chi2", inputs, family.lsd(tp, tq, tq)
    yield f"family.{name}.lsd", {**inputs, "theta_r": theta_r}, family.lsd(tp, tq, number(theta_r))


def kl(p, q):
    return fsum(p[x] * log(p[x] / q[x]) for x in p if p[x] > 0)


def loss(w, z):
    return (w - z) ** 2 / 2


def coins(n, q):
    """Every sample of n coins, with its chance."""
    return [(S, fprod(q if z else 1 - q for z in S)) for S in product((0, 1), repeat=n)]


class SignSGD:
    """Model M. A law is a dictionary of chances."""

    def __init__(self, n, b, alpha, rho, w0):
        self.alpha, self.rho, self.w0 = alpha, rho, w0
        self.batches = list(combinations(range(n), b))

    def theta(self, S, batch, w):
        return mean(w - S[i] for i in batch) / self.alpha

    def step(self, S, w, batches=None):
        return {xi: mean(SIGN.density(self.theta(S, B, w))(xi) for B in batches or self.batches) for xi in (-1, 1)}

    def place(self, signs):
        return self.w0 - self.rho * sum(signs)

    @cache
    def paths(self, S, steps):
        if steps == 0:
            return {(): mpf(1)}
        return {signs + (xi,): chance * p
                for signs, chance in self.paths(S, steps - 1).items() for xi, p in self.step(S, self.place(signs)).items()}

    def law(self, S, steps):
        law = {}
        for signs, chance in self.paths(S, steps).items():
            law[self.place(signs)] = law.get(self.place(signs), 0) + chance
        return law

    def expect(self, S, steps, f):
        return fsum(chance * f(w) for w, chance in self.law(S, steps).items())

    def gap(self, S, steps, q):
        return self.expect(S, steps, lambda w: q * loss(w, 1) + (1 - q) * loss(w, 0) - mean(loss(w, z) for z in S))

    def lsd(self, S, other, w):
        """The mean LSD integral, over the batches that hold the last point and those that lack it."""
        last = len(S) - 1
        return mean(SIGN.lsd(self.theta(S, B, w), self.theta(other, B, w), self.theta(S, A, w))
                    for B in self.batches if last in B for A in self.batches if last not in A)


def model_m():
    inputs = {"model": "M", "n": "4", "b": "2", "T": "3", "q": "1/3", "alpha": "3", "rho": "1/2", "w0": "0"}
    n, b, T = (int(inputs[name]) for name in ("n", "b", "T"))
    q, alpha, rho, w0 = numbers(inputs, "q alpha rho w0")
    m, samples = SignSGD(n, b, alpha, rho, w0), coins(n, q)

    def redrawn(S, i):
        return [(S[:i] + z + S[i + 1:], chance) for z, chance in coins(1, q)]

    def over_neighbours(f):
        return fsum(chance * p * f(S, other) for S, chance in samples for other, p in redrawn(S, n - 1))

    def hellinger(S, other):
        return sqrt(fsum((sqrt(p) - sqrt(m.law(other, T)[w])) ** 2 for w, p in m.law(S, T).items()))

    def root_lsd(S, other):
        return sqrt(fsum(m.expect(S, t, lambda w: m.lsd(S, other, w)) for t in range(T)))

    c0 = 2 * sqrt(max(m.expect(S, T, lambda w: loss(w, z) ** 2) for S, _ in samples for z in (0, 1)))
    # The two gradients differ by the difference of the coins, wherever w is.
    root = c0 * over_neighbours(lambda S, other: sqrt(T * (S[-1] - other[-1]) ** 2 / alpha**2))
    x = 1 / (b * alpha) ** 2
    yield "model_m.c0", inputs, c0
    yield "model_m.gen", inputs, fsum(chance * m.gap(S, T, q) for S, chance in samples)
    yield "model_m.prop1", inputs, c0 * over_neighbours(hellinger)
    yield "model_m.lemma1", inputs, sqrt(2) * c0 * b / n * over_neighbours(root_lsd)
    yield "model_m.theorem2", inputs, root * sqrt(5) / n
    yield "model_m.fallback", inputs, root / sqrt(2 * n * b)
    yield "model_m.coupled", inputs, root * sqrt((1 + x) * exp(x) / (2 * n * (n - b)))

    pair = {**inputs, "S": "0,1,0,0", "S_prime": "0,1,0,1"}
    S, other = sample(pair["S"]), sample(pair["S_prime"])
    yield from sides("model_m.eq5", pair, kl(m.law(S, T), m.law(other, T)), kl(m.paths(S, T), m.paths(other, T)))
    yield from sides("model_m.lemma5", pair, kl(m.step(S, w0), m.step(other, w0)), m.lsd(S, other, w0) * b**2 / (n * (n - b)))
    yield "model_m.prop3", pair, m.step(other, w0)[1]
    repeating = list(product(range(n), repeat=b))
    holding, lacking = (m.step(other, w0, [B for B in repeating if (n - 1 in B) == holds])[1] for holds in (True, False))
    yield from sides("cx.efld.prop3.replacement", pair, m.step(other, w0, repeating)[1], (b * holding + (n - b) * lacking) / n)

    Y = {S: n * m.gap(S, T, q) for S, _ in samples}
    yield "model_m.kappa", inputs, sqrt(maximum(
        lambda r: over_neighbours(lambda S, other: abs(Y[S] - Y[other]) ** (2 * r)) ** (1 / r) / sqrt(r), 4))

    def log_mgf(f):
        return log(fsum(chance * exp(f(S)) for S, chance in samples))

    def drops(S):
        return fsum(p * max(Y[S] - Y[other], 0) ** 2 for i in range(n) for other, p in redrawn(S, i))

    tail = {**inputs, "lambda": "1", "theta": "1/2"}
    (lam, theta), mean_y = numbers(tail, "lambda theta"), fsum(chance * Y[S] for S, chance in samples)
    yield from sides("model_m.theorem6", tail, log_mgf(lambda S: lam * (Y[S] - mean_y)),
                     lam * theta / (1 - lam * theta) * log_mgf(lambda S: lam * drops(S) / theta))


def sample(text):
    return tuple(int(z) for z in text.split(","))


def adaptive_noise():
    inputs = {"model": "M", "n": "10", "b": "1", "T": "1", "q": "1/100", "rho": "1", "w0": "1/10",
              "alpha": "3 if the n+1 points differ, else 1/100", "c0": "361/100"}
    n, (q, rho, w0, c0) = int(inputs["n"]), numbers(inputs, "q rho w0 c0")
    mixed, flat = (SignSGD(n, 1, number(alpha), rho, w0) for alpha in ("3", "1/100"))
    gap = fsum(chance * p * (mixed if 0 < k + z < n + 1 else flat).gap((1,) * k + (0,) * (n - k), 1, q)
               for k, chance in counts(n, q) for z, p in counts(1, q))
    return sides("cx.efld.theorem2.adaptive", inputs, abs(gap), c0 * 2 * q * (1 - q) * sqrt(5) / (n * mixed.alpha))


def pointwise_lemmas():
    inputs = {"P": "1,0", "Q": "1/4,3/4"}
    p, q = (dict(enumerate(map(number, inputs[name].split(",")))) for name in "PQ")
    yield from sides("cx.efld.prop2.pinsker", inputs, fsum((sqrt(p[x]) - sqrt(q[x])) ** 2 for x in p), sqrt(kl(p, q) / 2))
    yield "const.efld.prop2", {}, maximum(lambda k: 2 * (1 - exp(-k / 2)) / sqrt(k), 2.5)
    yield "const.efld.theorem1", {}, 9 * exp(mpf(1) / 8) / 8

    inputs = {"family": "poisson", "theta_B": "-4", "theta_B_prime": "-41/10", "theta_A": "-6"}
    B, other, A = numbers(inputs, "theta_B theta_B_prime theta_A")
    yield from sides("cx.efld.theorem1.local", inputs, FAMILIES["poisson"].lsd(B, other, A), 5 * exp(max(B, other, A)) * (B - other) ** 2)

    inputs = {"family": "gaussian", "theta_B": "0", "theta_A": "0", "theta_B_prime": "1/4", "theta_tilde": "1/4 where xi < 0, else 0"}
    B, other, A = numbers(inputs, "theta_B theta_B_prime theta_A")
    moment = quad(lambda x: (x - (other if x < 0 else B)) ** 2 * npdf(x, 2 * B - A), [-inf, 0, inf])
    d = B - other
    yield from sides("cx.efld.theorem1.factor2", inputs, d**2 * moment, d**2 * (1 + 2 * d**2 + 2 * (B - A) ** 2))

    inputs = {"family": "sign", "theta_B": "1/8", "theta_B_prime": "-1/8", "theta_A": "0", "theta_tilde": "0"}
    B, other, A, tilde = numbers(inputs, "theta_B theta_B_prime theta_A theta_tilde")
    f, g = ([exp(2 * (t - A) ** 2) * SIGN.density(2 * t - A)(x) * ((B - other) * (x - tanh(tilde))) ** 2 for x in (-1, 1)]
            for t in (B, other))
    yield from sides("cx.efld.theorem1.max_swap", inputs, fsum(map(max, f, g)), max(fsum(f), fsum(g)))

    inputs = {"p": "1", "alpha": "2", "gradient": "1"}
    alpha, g = numbers(inputs, "alpha gradient")
    yield "cx.efld.example4_1.mass", inputs, quad(
        lambda x: exp(x * g / alpha - (g / alpha) ** 2 / 2 - x**2 / (2 * alpha**2)) / sqrt(2 * pi * alpha), [-inf, 0, inf])


def descent(inputs, S, b, first):
    """The mean squared gradient over T iterates of sign-SGD, and the rate c F/sqrt(T) of Theorem 3."""
    T, (alpha, w0) = int(inputs["T"]), numbers(inputs, "alpha w0")
    m, least = SignSGD(len(S), b, alpha, 1 / sqrt(T), w0), mean(S)
    return (mean(m.expect(S, t, lambda w: (w - least) ** 2) for t in range(first, first + T)),
            alpha * (loss(w0, least) + HALF) / sqrt(T))


def optimisation():
    inputs = {"L_S": "w^2/2", "w0": "0", "T": "1", "alpha": "1", "c": "1"}
    size, rate = descent(inputs, (0,), 1, first=1)
    yield from sides("cx.efld.theorem3.full", inputs, size, 5 * rate / 3)
    for name, b, alpha, factor in ("full", "4", "5/2", 1 / tanh(1)), ("minibatch", "1", "10", (1 + e) / 2):
        inputs = {"model": "M", "S": "0,0,1,1", "b": b, "T": "4", "rho": "1/2", "w0": "0", "alpha": alpha}
        size, rate = descent(inputs, sample(inputs["S"]), int(b), first=0)
        yield from sides("model_m.theorem3." + name, inputs, size, factor * rate)

    inputs = {"mu": "-1/2", "M": "1"}
    mu, M = numbers(inputs, "mu M")
    top = mu * (1 - exp(-2 * mu))
    yield from sides("cx.efld.theorem3.negative_mu", inputs, top / (2 + 2 * M), top / (1 + exp(-2 * mu) + 2 * M * exp(-mu)))

    inputs = {"L_S": "w^2/2", "w1": "1", "T": "100", "alpha": "1/10", "kappa": "0"}
    T, (w1, alpha) = int(inputs["T"]), numbers(inputs, "w1 alpha")
    eta, squares = 1 / sqrt(T), [w1**2]
    while len(squares) < T:
        squares.append((1 - eta) ** 2 * squares[-1] + (eta * alpha) ** 2)
    yield from sides("cx.efld.theorem4", inputs, mean(squares), (w1**2 + alpha**2) * eta / 2)


def counts(n, q):
    """Each number of ones among n coins, with its chance."""
    return [(k, binomial(n, k) * q**k * (1 - q) ** (n - k)) for k in range(n + 1)]


def last_iterate(n, etas, beta):
    """SGLD on (w - z)^2 from 0 ends at a times the sample's sum, plus normal noise of deviation s."""
    a = variance = 0
    for eta in etas:
        a, variance = (1 - 2 * eta) * a + 2 * eta / n, (1 - 2 * eta) ** 2 * variance + 2 * eta / beta
    return a, sqrt(variance)


def information(n, q, signal):
    """I(K; signal K + N(0, 1)), for K ones among n coins."""
    law = counts(n, q)

    def entropy_density(w):
        p = fsum(chance * npdf(w - signal * k) for k, chance in law)
        return -p * log(p)

    # The tails beyond 18 deviations add less than 1e-65.
    return quad(entropy_density, mp.linspace(-18, signal * n + 18, 12), method="gauss-legendre") - log(2 * pi * e) / 2


class SGLD:
    """Model G, whose loss is (z - w)^2 with w clipped to [0, 1]."""

    def __init__(self, inputs):
        self.n, self.T = int(inputs["n"]), int(inputs["T"])
        self.q, self.eta, self.beta, self.sigma = numbers(inputs, "q eta beta sigma")
        self.a, self.s = last_iterate(self.n, [self.eta] * self.T, self.beta)
        self.prior_factor = self.sigma * sqrt(2 * self.beta * self.T * self.eta) / self.n

    def gen(self):
        def clipped(m):
            return quad(lambda w: w * npdf(w, m, self.s), [0, 1]) + ncdf(m - 1, 0, self.s)

        return fsum(chance * (self.q - mpf(k) / self.n) * (1 - 2 * clipped(self.a * k)) for k, chance in counts(self.n, self.q))

    def tail(self, tolerance):
        """The chance that the gap, which is (q - k/n)(1 - 2w), passes the tolerance."""
        total = 0
        for k, chance in counts(self.n, self.q):
            if (excess := abs(self.q - mpf(k) / self.n)) > tolerance:
                reach, m = tolerance / (2 * excess), self.a * k
                total += chance * (ncdf(HALF - reach - m, 0, self.s) + ncdf(m - HALF - reach, 0, self.s))
        return total


def model_g():
    inputs = {"model": "G", "n": "4", "T": "3", "q": "1/4", "eta": "1/4", "beta": "8", "sigma": "1/2"}
    g, known = SGLD(inputs), 2
    n, q, signal = g.n, g.q, g.a / g.s
    J = {k: information(k, q, signal) for k in (known, n - 1, n)}

    def bound(nats, points):
        return g.sigma * sqrt(2 * nats / points)

    yield "model_g.gen", inputs, g.gen()
    yield "model_g.mi", inputs, J[n]
    yield "model_g.theorem1", inputs, bound(J[n], n)
    yield "model_g.theorem2", inputs, bound(J[n] - J[n - 1], 1)
    yield "model_g.theorem3", inputs, g.T * log(1 + (2 * g.eta) ** 2 / (2 * g.eta / g.beta)) / 2
    yield "model_g.theorem5", inputs, g.sigma * sqrt(log(1 + signal**2 * q * (1 - q)))
    prior = {**inputs, "m": str(known)}
    yield "model_g.theorem6.mi", prior, bound(J[n] - J[known], n - known)
    yield "model_g.theorem6.kl", prior, bound(fsum(chance * (signal * k) ** 2 / 2 for k, chance in counts(n - known, q)), n - known)
    yield "model_g.eq46", inputs, g.prior_factor * q
    yield "model_g.eq47", inputs, g.prior_factor * sqrt(q)
    large = {**inputs, "n": "200"}
    yield "model_g.theorem4.tail", large, SGLD(large).tail(number("1/4"))


def review():
    inputs = {"Z": "uniform on -1,+1", "n": "10", "T": "10", "eta": "1/t", "beta": "1/10", "sigma": "2", "sigma_z": "1"}
    n, beta, sigma, sigma_z = numbers(inputs, "n beta sigma sigma_z")
    a, s = last_iterate(n, [mpf(1) / t for t in range(1, int(inputs["T"]) + 1)], beta)
    yield from sides("cx.review.theorem5", inputs, 2 * a * sigma_z**2, sigma * sqrt(log(1 + (a * sigma_z / s) ** 2)))

    inputs = {"model": "G", "n": "2", "T": "1", "q": "1/100", "eta": "1/2", "beta": "4", "sigma": "1/2"}
    g = SGLD(inputs)
    yield from sides("cx.review.eq46", inputs, g.gen(), g.prior_factor * g.q)

    # The sum of t iterates says all that they say of Z. The sides are what the second adds, and the third.
    first, second, third = (information(1, HALF, 2 * sqrt(t)) for t in (1, 2, 3))
    yield from sides("cx.review.eq18", {"Z": "uniform on -1,+1", "W_t": "Z + N(0,1)"}, second - first, third - second)


def main():
    parts = [
        divergences("gaussian", "1/2", "-1/4", "1/10"), divergences("sign", "1/2", "-1/4", "1/10"),
        divergences("bernoulli", "1", "-1/2", "1/4"), divergences("poisson", "1/2", "1/5", "0"),
        divergences("gamma3", "-1", "-5/4", "-11/10"),
        model_m(), adaptive_noise(), pointwise_lemmas(), optimisation(), model_g(), review(),
    ]
    lines = [json.dumps({"id": name, "inputs": inputs, "value": nstr(value, DIGITS, strip_zeros=False)})
             for part in parts for name, inputs, value in part]
    print('{"format": 1, "values": [\n' + ",\n".join(lines) + "\n]}")


if __name__ == "__main__":
    main()
