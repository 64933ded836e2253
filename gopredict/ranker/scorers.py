"""The last step of each named method: from a composite and a bias to scores."""

from gopredict.compute.executor import Executor
from gopredict.model.annotations import Annotations
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.ranker import Ranker
from gopredict.model.scores import Scores
from gopredict.propagation.baselines import baseline_job
from gopredict.propagation.solve import solve_job
from gopredict.propagation.transfer import homology_job, naive_job
from gopredict.settings import Method


def score_with(
    method: Method,
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite,
    executor: Executor,
    ranker: Ranker | None = None,
) -> Scores:
    """The scores may be streamed: save them, or call `collected()`."""
    if method.scorer == "learned":
        from gopredict.ranker.rerank import ranking_job

        return ranking_job(train, networks, bias, composite, method.solve, method.learning, executor, ranker).run(
            executor
        )
    if method.scorer == "logistic":
        from gopredict.propagation.logistic import logistic_job

        return logistic_job(composite, bias).run(executor)
    if method.scorer in ("homology", "naive"):
        job = homology_job(train, networks, bias) if method.scorer == "homology" else naive_job(networks, bias)
        return job.run(executor)
    if method.scorer == "propagation":
        return solve_job(composite, bias, method.solve).run(executor)
    return baseline_job(method.scorer, composite, bias).run(executor)
