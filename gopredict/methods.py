"""The last step of each named method: from a composite and a bias to scores."""

from gopredict.compute.executor import Executor
from gopredict.model.annotations import Annotations
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores
from gopredict.propagation.baselines import baseline_job
from gopredict.propagation.solve import solve_job
from gopredict.settings import LearningSettings, Method


def score_with(
    method: Method,
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite,
    learning: LearningSettings,
    executor: Executor,
) -> Scores:
    """The scores are streamed: save them, or call `collected()`."""
    if method.scorer == "learned":
        from gopredict.learning.rerank import rerank_job

        job = rerank_job(train, networks, bias, composite, method.solve, learning, executor)
    elif method.scorer == "logistic":
        from gopredict.learning.logistic import logistic_job

        job = logistic_job(composite, bias)
    elif method.scorer == "propagation":
        job = solve_job(composite, bias, method.solve)
    else:
        job = baseline_job(method.scorer, composite, bias)
    return job.run(executor)
