"""Write oracle.txt: values from Arb, through python-flint, to 100 digits.

A line is a function, its arguments as hexadecimal float64, and the value.
"""
import math
import random

from flint import arb, ctx

rng = random.Random(1)


def spread(lo, hi, count=6):
    return [math.exp(rng.uniform(math.log(lo), math.log(hi))) for _ in range(count)]


def signed(values):
    return [v if i % 2 else -v for i, v in enumerate(values)]


def polygamma(n):
    def at(x):
        shift = max(0, int(-float(x)) + 1)
        zeta = arb(n + 1).zeta(x + shift) + sum((x + j) ** -(n + 1) for j in range(shift))
        return (-1) ** (n + 1) * math.factorial(n) * zeta
    return at


small = signed(spread(1e-300, 1e-3)) + signed(spread(1e-3, 1))
usual = small + signed(spread(1, 700))
positive = spread(1e-320, 1e300) + spread(0.01, 100) + [1 + 2**-52, 1 - 2**-53]
gammas = spread(1e-20, 1e6) + signed(spread(0.1, 170)) + [1 + 2**-50, 2 - 2**-40, -2.4570247382208006, 1.4616321449683622, -3 + 2**-51]
angles = usual + spread(1e3, 1e300) + [math.pi, math.pi / 2, 6381956970095103 * 2.0**797]
shapes = spread(1e-3, 1e4, 12)
cases = {
    "Sqrt": (arb.sqrt, positive),
    "Exp": (arb.exp, usual + [-745.0, 709.5, -1e4]),
    "Expm1": (arb.expm1, usual),
    "Log": (arb.log, positive),
    "Log1p": (arb.log1p, small + positive + [-1 + 2**-53]),
    "Softplus": (lambda x: x.exp().log1p(), usual),
    "Sin": (arb.sin, angles),
    "Cos": (arb.cos, angles),
    "Atan": (arb.atan, angles),
    "Asin": (arb.asin, small + [1.0, -1 + 2**-53]),
    "Sinh": (arb.sinh, usual),
    "Cosh": (arb.cosh, usual),
    "Tanh": (arb.tanh, usual),
    "Erf": (arb.erf, small + signed(spread(1, 30))),
    "Erfc": (arb.erfc, small + spread(1, 30, 12) + [-3.0, 100.0]),
    "Gamma": (arb.gamma, [x for x in gammas if x < 1e3]),
    "Lgamma": (lambda x: abs(x.gamma()).log(), gammas + [-1e6 - 0.25]),
    "Digamma": (arb.digamma, gammas + [-1e6 - 0.25]),
    "Trigamma": (polygamma(1), gammas),
    "Polygamma4": (polygamma(4), gammas),
    "LambertW": (arb.lambertw, positive + [-1e-9, -0.1, -0.26, -0.36, -0.3678794411714423]),
    "XLogX": (lambda x: x * x.log(), positive),
    "Pow": (lambda x, y: x**y, list(zip(spread(1e-3, 1e3, 12), signed(spread(1e-9, 90, 12)))) + [(1 + 2**-40, 1e12), (-1.1, 301.0), (1e300, 0.7)]),
    "Choose": (lambda n, k: (n + 1).gamma() / (k + 1).gamma() / (n - k + 1).gamma(), [(n, n * rng.random()) for n in spread(0.1, 900)] + [(1e15, 3.0), (7.5, 5.5), (1000.0, 500.0)]),
    "GammaP": (lambda a, x: x.gamma_lower(a, regularized=1), [(a, a * rng.uniform(0.7, 1.4)) for a in shapes] + [(0.5, 40.0), (3.0, 200.0), (2.5, 1e-30), (1e-9, 2.0)]),
    "BetaI": (lambda a, b, x: x.beta_lower(a, b, regularized=1), [(a, b, min(0.999, a / (a + b) * rng.uniform(0.8, 1.2))) for a, b in zip(shapes, spread(0.01, 300, 12))] + [(1e6, 11.0, 0.99997), (11.0, 1e6, 3e-5), (2.0, 3.0, 1e-40)]),
}
with open("oracle.txt", "w") as out:
    for name, (f, points) in cases.items():
        for point in points:
            args = point if isinstance(point, tuple) else (point,)
            ctx.prec = 600
            while (value := f(*map(arb, args))).rel_accuracy_bits() < 400:
                ctx.prec *= 2
            print(name, *map(float.hex, args), value.mid().str(100, radius=False), file=out)
