"""Checks a learner's gradients against finite differences."""

import numpy as np

from pylex.training.optimiser import Rows


def check_gradients(loss, parameters, seed=0):
    """`loss(parameters)` gives the loss and its gradients, the same each time it is called."""
    random = np.random.default_rng(seed)
    parameters = {name: values.astype(float) for name, values in parameters.items()}
    _, gradients = loss(parameters)
    assert gradients
    for name, gradient in gradients.items():
        direction = random.standard_normal(parameters[name].shape)
        if isinstance(gradient, Rows):
            slope = (gradient.values * direction[gradient.rows]).sum()
        else:
            slope = (gradient * direction).sum()
        ahead, behind = (
            loss({**parameters, name: parameters[name] + step * direction})[0]
            for step in (1e-6, -1e-6)
        )
        assert slope != 0, name
        np.testing.assert_allclose((ahead - behind) / 2e-6, slope, rtol=2e-3, err_msg=name)
