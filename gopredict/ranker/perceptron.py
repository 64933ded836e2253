"""A small neural network over the features' logarithms. Evidence multiplies, which trees learn only step by step."""

import numpy as np
from scipy.special import expit

from gopredict.model.arrays import Array
from gopredict.model.ranker import Layer, Perceptron

_WIDTHS = (64, 32, 1)
_EPOCHS, _LEAST_STEPS, _BATCH = 3, 600, 1024
_RATE, _DECAY, _DROPOUT = 3e-3, 0.4, 0.1
_KNEE_QUANTILE = 0.6


def knees_of(X: Array) -> Array:
    """For each feature, where its scale turns from linear to logarithmic."""
    sample = X[:: max(1, len(X) // 100_000)].T
    return np.array([np.quantile(own[own > 0], _KNEE_QUANTILE) if (own > 0).any() else 1 for own in sample], np.float32)


def logged(X: Array, knees: Array) -> Array:
    values = np.maximum(X, 0)
    values /= knees
    values += 1
    return np.log(values, out=values)


def outputs(network: Perceptron, inputs: Array) -> Array:
    return _forward(network.layers, inputs)[-1][:, 0]


def mean_output(networks: list[Perceptron], inputs: Array) -> Array:
    """`inputs` is features x pairs. The networks go side by side, and their first layers as one product."""
    values = inputs
    for depth, layers in enumerate(zip(*(network.layers for network in networks))):
        weights = np.array([layer.weights.T for layer in layers])
        sums = weights @ np.maximum(values, 0, out=values) if depth else weights.reshape(-1, len(values)) @ values
        values = sums.reshape(*weights.shape[:2], -1)
        values += np.array([layer.biases for layer in layers])[:, :, None]
    return values[:, 0].mean(axis=0)


def _forward(layers: list[Layer], inputs: Array) -> list[Array]:
    values = [inputs]
    for layer in layers:
        sums = values[-1] @ layer.weights
        sums += layer.biases
        values.append(sums if layer is layers[-1] else np.maximum(sums, 0, out=sums))
    return values


def gradients(layers: list[Layer], inputs: Array, y: Array, offsets: Array, weights: Array) -> list[Array]:
    """Of the weighted mean of the log loss: each layer's weights, and then its biases."""
    values, found = _forward(layers, inputs), []
    errors = (weights * (expit(values[-1][:, 0] + offsets) - y) / len(y))[:, None]
    for layer, below in zip(layers[::-1], values[-2::-1]):
        found += [errors.sum(axis=0), below.T @ errors]
        if below is not inputs:
            errors = (errors @ layer.weights.T) * (below > 0)
    return found[::-1]


def fit_perceptron(inputs: Array, y: Array, offsets: Array, weights: Array, rows: Array, seed: list[int]) -> Perceptron:
    """From the given rows, by AdamW with a rate that rises and then falls along a cosine."""
    random, sample = np.random.default_rng(seed), inputs[rows[:: max(1, len(rows) // 100_000)]]
    means, scales = sample.mean(axis=0), 1 / np.maximum(sample.std(axis=0), 0.5)
    layers = [
        Layer(random.uniform(-1, 1, (size, width)).astype(np.float32) / size**0.5, np.zeros(width, np.float32))
        for size, width in zip((inputs.shape[1], *_WIDTHS), _WIDTHS)
    ]
    parameters = [values for layer in layers for values in (layer.weights, layer.biases)]
    momenta, squares = ([np.zeros_like(values) for values in parameters] for _ in range(2))
    masks = (random.random((8 * _BATCH, inputs.shape[1])) > _DROPOUT) * scales / np.float32(1 - _DROPOUT)
    steps = max(_LEAST_STEPS, _EPOCHS * len(rows) // _BATCH)
    order = np.concatenate([random.permutation(rows) for _ in range(-(-steps * _BATCH // len(rows)))])
    for step, batch in enumerate(order[: steps * _BATCH].reshape(steps, _BATCH), 1):
        rate = float(_RATE * min(10 * step / steps, 1) * (1 + np.cos(np.pi * step / steps)) / 2)
        values = (inputs[batch] - means) * masks[random.integers(7 * _BATCH) :][:_BATCH]
        slopes = gradients(layers, values, y[batch], offsets[batch], weights[batch])
        for own, slope, momentum, square in zip(parameters, slopes, momenta, squares):
            momentum += 0.1 * (slope - momentum)
            square += 0.001 * (slope * slope - square)
            own -= rate * (_DECAY * own + momentum / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8))
    first = layers[0].weights * scales[:, None]
    return Perceptron([Layer(first, layers[0].biases - means @ first), *layers[1:]])
