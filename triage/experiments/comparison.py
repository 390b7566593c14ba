"""The paper's whole experiment: train, test, keep the bundles, and tabulate."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from triage.errors import BundleError, TableError
from triage.evaluation.results import pattern_results, rule_results
from triage.experiments.dermoscopy import Plan, train_configurations
from triage.experiments.tables import paper_tables
from triage.networks.paper_configurations import Configuration


def compare_configurations(
    folder: Path,
    out: Path,
    configurations: Sequence[Configuration],
    plan: Plan,
    device: str = "auto",
    tell: Callable[[str], object] = print,
) -> str:
    """Returns Tables 2 to 4 in Markdown. Each bundle replaces `out`/CONFIGURATION."""
    patterns, rule = {}, {}
    for trained in train_configurations(folder, configurations, plan, out / "cache", device):
        name = trained.network.configuration
        graded = [image for image in trained.test if image.label.has_every_pattern_graded]
        patterns[name] = pattern_results(graded, trained.calibration)
        rule[name] = rule_results(trained.test, trained.calibration)
        if mean := patterns[name].mean_auc:
            tell(f"{name}: mean AUC {mean.value:.3f} ({mean.low:.3f} to {mean.high:.3f})")
        shutil.rmtree(out / name, ignore_errors=True)
        try:
            trained.write_bundle(out / name)
        except (BundleError, TableError) as error:
            tell(f"{name} cannot be served: {error}")
    return paper_tables(patterns, rule)
