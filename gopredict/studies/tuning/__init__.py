"""The tune stage: score a grid of parameters on hold-outs inside the training data, and choose."""
