"""The convolutional side of throughput.py: untied ReLU networks, Gaussian noise, the squared loss and Adam."""

import os
import time
from collections import namedtuple

import numpy as np

DEFAULTS = {
    "dataset": "mnist", "patch": 32, "conv": [], "strides": [], "skips": False, "layers": [], "tied": False,
    "output": "sigmoid", "level": 0.5, "rate": 0.002, "batch": 64,
}  # fmt: skip

# A convolution and its mirror. Even sides lose a row and a column at stride 2, which the mirror must add.
Pair = namedtuple("Pair", "fine coarse stride extra")


def layers_of(w, side):
    """The pairs, and the inputs and outputs of the dense layers between them."""
    pairs, fine = [], 1
    for coarse, stride in zip(w["conv"], w["strides"] or [2] * len(w["conv"])):
        pairs.append(Pair(fine, coarse, stride, (side - 1) % stride))
        fine, side = coarse, (side - 1) // stride + 1
    inwards = list(zip([fine * side**2, *w["layers"]], w["layers"]))
    return pairs, inwards + [(b, a) for a, b in reversed(inwards)]


def loss_of(w, model, noisy, clean, ops):
    """Written once for both frameworks. The model is three lists of functions."""
    (downs, dense, ups), h, inputs = model, noisy, []
    for down in downs:
        inputs.append(h)
        h = ops.relu(down(h))
    shape = h.shape
    for n, layer in enumerate(dense, 1):
        h = layer(h.reshape(shape[0], -1))
        h = h if n == len(w["layers"]) else ops.relu(h)
    h = h.reshape(shape)
    for up in reversed(ups):
        h, skipped = up(h), inputs.pop()
        h = h + skipped if w["skips"] else h
        h = ops.relu(h) if inputs else ops.sigmoid(h) if w["output"] == "sigmoid" else h
    return ((h - clean) ** 2).sum() / (2 * len(clean))


def torch_trainer(w, data):
    """Tries both of PyTorch's layouts, and keeps the faster."""
    import torch
    from torch import nn

    torch.set_num_threads(len(os.sched_getaffinity(0)))
    torch.set_flush_denormal(True)
    (pairs, dense), images = layers_of(w, data.shape[1]), torch.from_numpy(data).unsqueeze(1)
    ops = namedtuple("Ops", "relu sigmoid")(torch.relu_, torch.sigmoid)

    def with_layout(layout):
        downs = [nn.Conv2d(p.fine, p.coarse, 3, p.stride, padding=1) for p in pairs]
        ups = [nn.ConvTranspose2d(p.coarse, p.fine, 3, p.stride, padding=1, output_padding=p.extra) for p in pairs]
        model = downs, [nn.Linear(*sizes) for sizes in dense], ups
        modules = nn.ModuleList(sum(model, [])).to(memory_format=layout)
        adam = torch.optim.Adam(modules.parameters(), lr=w["rate"], fused=True)

        def train(batches):
            for rows in torch.from_numpy(batches):
                clean = images.index_select(0, rows)
                loss = loss_of(w, model, clean.add(torch.randn_like(clean), alpha=w["level"]), clean, ops)
                adam.zero_grad()
                loss.backward()
                adam.step()
            return loss.item()

        return train

    def least_seconds(train):
        batches, times = np.arange(4 * w["batch"]).reshape(4, -1), []
        for _ in range(4):
            start = time.perf_counter()
            train(batches)
            times.append(time.perf_counter() - start)
        return min(times)

    return min(map(with_layout, [torch.channels_last, torch.contiguous_format]), key=least_seconds)


def jax_trainer(w, data):
    import jax
    import optax

    (pairs, dense), images, rng = layers_of(w, data.shape[1]), jax.numpy.asarray(data[..., None]), np.random.default_rng(0)

    def draw(*shape):
        return np.float32(rng.normal(0, np.prod(shape[:-1]) ** -0.5 / 2, shape)), np.zeros(shape[-1], np.float32)

    def convolution(kernel, bias, stride, spread, extra):
        axes, padding = ("NHWC", "HWIO", "NHWC"), ((1, 1 + extra),) * 2
        return lambda h: bias + jax.lax.conv_general_dilated(h, kernel, (stride, stride), padding, (spread, spread), None, axes)

    def objective(weights, noisy, clean):
        downs = [convolution(*own, p.stride, 1, 0) for own, p in zip(weights[0], pairs)]
        ups = [convolution(*own, 1, p.stride, p.extra) for own, p in zip(weights[2], pairs)]
        return loss_of(w, (downs, [lambda h, m=m, b=b: h @ m + b for m, b in weights[1]], ups), noisy, clean, jax.nn)

    adam = optax.adam(w["rate"])

    def step(weights, moments, key, images, rows):
        (key, noise), clean = jax.random.split(key), images[rows]
        loss, slopes = jax.value_and_grad(objective)(weights, clean + w["level"] * jax.random.normal(noise, clean.shape), clean)
        changes, moments = adam.update(slopes, moments)
        return loss, optax.apply_updates(weights, changes), moments, key

    step = jax.jit(step, donate_argnums=(0, 1))
    weights = [draw(3, 3, p.fine, p.coarse) for p in pairs], [draw(*sizes) for sizes in dense], [draw(3, 3, p.coarse, p.fine) for p in pairs]
    state = [weights, adam.init(weights), jax.random.key(0)]

    def train(batches):
        for rows in batches:
            loss, *state[:] = step(*state, images, rows)
        return float(loss)

    return train
