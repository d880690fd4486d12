"""Train a small network by SGLD in PyTorch, and log a trace for lemmacheck.

    python sgld_trace.py > trace.csv
    lemmacheck bound trace.csv --n 200 --batch 20 --lipschitz 1
"""
import csv
import sys

import torch
from torch.func import functional_call, grad, vmap

N, BATCH, STEPS, RUNS = 200, 20, 300, 20
ETA, ALPHA, CLIP = 0.02, 6.0, 1.0  # clipping makes Delta <= 2, so alpha^2 >= 8 Delta^2


def draw(count):
    """Independent examples from two overlapping clouds."""
    labels = torch.randint(2, (count,))
    return torch.randn(count, 10) + labels[:, None] - 0.5, labels


def clipped_gradients(model, weights, inputs, labels):
    """One row for each example."""
    def loss(w, x, y):
        return torch.nn.functional.cross_entropy(functional_call(model, w, x), y)

    parts = vmap(grad(loss), in_dims=(None, 0, 0))(weights, inputs, labels)
    rows = torch.cat([part.flatten(1) for part in parts.values()], dim=1)
    return rows * (CLIP / rows.norm(dim=1, keepdim=True)).clamp(max=1)


def squared(vector):
    return vector.square().sum().item()


log = csv.writer(sys.stdout, lineterminator="\n")
log.writerow("run step alpha discrepancy swap_discrepancy grad_norm2 grad_variance train_error test_error".split())
for run in range(RUNS):
    torch.manual_seed(run)
    train, test = draw(N), draw(5000)  # each run has a sample of its own
    model = torch.nn.Sequential(torch.nn.Linear(10, 4), torch.nn.Tanh(), torch.nn.Linear(4, 2)).requires_grad_(False)
    for step in range(1, STEPS + 1):
        # A fresh subset at every step, and apart from it two training points and a held-out one.
        chosen = torch.cat([torch.randperm(N)[:BATCH], torch.randperm(N)[:2]])
        examples = [torch.cat([seen[chosen], fresh]) for seen, fresh in zip(train, draw(1))]
        g = clipped_gradients(model, dict(model.named_parameters()), *examples)
        z, y, held_out = g[BATCH:]

        w = torch.nn.utils.parameters_to_vector(model.parameters())
        w -= ETA * (g[:BATCH].mean(0) + ALPHA * torch.randn_like(w))
        torch.nn.utils.vector_to_parameters(w, model.parameters())

        errors = ["", ""]
        if step % 50 == 0:
            errors = [(model(x).argmax(1) != labels).float().mean().item() for x, labels in (train, test)]
        swap = max(squared(z - y), squared(held_out - y))
        variance = (N - 1) / (2 * N) * squared(z - y)  # unbiased
        log.writerow([run, step, ALPHA, squared(z - held_out), swap, squared(z), variance, *errors])
