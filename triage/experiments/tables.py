"""Our figures for the paper's configurations, beside those that it published (Tables 2 to 4)."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from triage.evaluation.markdown import table
from triage.evaluation.measures import Estimate, Performance
from triage.evaluation.results import PatternResults
from triage.networks.paper_configurations import Configuration
from triage.patterns import Pattern

# Serrano et al. 2022, J. Imaging 8(7):197, CC BY 4.0. Specificity, sensitivity and AUC in
# hundredths, for each pattern and then for their average. There is one row for each
# configuration, in the order of `Configuration`.
_PUBLISHED_ROWS = [
    "89 91 95, 74 87 87, 61 83 77, 69 66 74, 69 76 79, 90 48 83, 71 88 88, 75 77 83",
    "95 97 99, 82 70 85, 70 68 77, 74 63 75, 86 72 86, 95 36 88, 77 79 85, 83 69 85",
    "94 95 98, 81 86 91, 65 73 76, 60 68 71, 78 72 82, 84 73 85, 73 88 87, 77 79 84",
    "95 96 98, 86 79 92, 71 76 80, 65 72 77, 69 78 83, 80 61 78, 75 87 88, 78 78 85",
    "92 99 99, 80 82 90, 71 68 80, 78 77 86, 77 69 81, 72 86 89, 72 85 87, 77 81 87",
    "97 97 98, 76 81 87, 60 88 79, 78 79 86, 80 77 85, 79 71 89, 73 79 89, 78 82 88",
    "98 97 99, 82 75 89, 74 84 86, 78 68 80, 78 68 85, 89 97 96, 76 87 91, 82 82 89",
    "98 97 99, 86 92 94, 85 83 91, 79 87 89, 72 82 82, 87 93 96, 68 99 91, 82 90 92",
]
_PUBLISHED = dict(zip(Configuration, _PUBLISHED_ROWS, strict=True))
# Accuracy, PPV, specificity, sensitivity and AUC of the rule.
_PUBLISHED_RULE = {
    Configuration.TRIPLE_CIELAB_CCM: (0.9685, 0.9789, 0.9703, 0.9673, None),
    Configuration.TRIPLE_CAM16_CCM: (0.9699, 0.9527, 0.9423, 0.9934, 0.997),
}


def paper_tables(
    patterns: Mapping[Configuration, PatternResults],
    rule: Mapping[Configuration, Mapping[str, Performance]],
) -> str:
    """Writes Markdown. Each cell has our figure on `test`, and then the paper's in brackets."""
    sections = []
    without_texture = [configuration for configuration in patterns if not configuration.texture]
    if without_texture:
        sections += ["### Table 2: single and dual", _pattern_table(without_texture, patterns)]
    with_texture = [configuration for configuration in patterns if configuration.texture]
    if with_texture:
        sections += ["### Table 3: triple", _pattern_table(with_texture, patterns)]
    with_rule = [configuration for configuration in rule if configuration in _PUBLISHED_RULE]
    if with_rule:
        sections += ["### Table 4: BCC by the rule", _rule_table(with_rule, rule)]
    return "\n\n".join(sections) + "\n"


def _pattern_table(
    configurations: Sequence[Configuration], patterns: Mapping[Configuration, PatternResults]
) -> str:
    rows: list[list[str]] = []
    for configuration in configurations:
        rows += _pattern_rows(configuration, patterns[configuration])
    return table(["Configuration", "Pattern", "Specificity", "Sensitivity", "AUC"], rows)


def _rule_table(
    configurations: Sequence[Configuration],
    rule: Mapping[Configuration, Mapping[str, Performance]],
) -> str:
    rows = []
    for configuration in configurations:
        for source, result in rule[configuration].items():
            if not result.positives:
                continue
            ours = _values(
                result.accuracy, result.ppv, result.specificity, result.sensitivity, result.auc
            )
            rows.append(_row(configuration, source, ours, _PUBLISHED_RULE[configuration]))
    measures = ["Accuracy", "PPV", "Specificity", "Sensitivity", "AUC"]
    return table(["Configuration", "Source", *measures], rows)


def _pattern_rows(configuration: Configuration, results: PatternResults) -> Iterator[list[str]]:
    by_pattern = [results.each[pattern] for pattern in Pattern]
    ours = [_values(result.specificity, result.sensitivity, result.auc) for result in by_pattern]
    averages = [_mean_of_known(column) for column in zip(*ours, strict=True)]
    names = [*(pattern.label for pattern in Pattern), "**average**"]
    published = _PUBLISHED[configuration].split(",")
    for name, our_row, hundredths in zip(names, [*ours, averages], published, strict=True):
        their_row = [int(figure) / 100 for figure in hundredths.split()]
        yield _row(configuration, name, our_row, their_row)


def _values(*estimates: Estimate | None) -> list[float | None]:
    return [estimate.value if estimate else None for estimate in estimates]


def _mean_of_known(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _row(
    configuration: str, name: str, ours: Sequence[float | None], theirs: Sequence[float | None]
) -> list[str]:
    cells = [_cell(our, their) for our, their in zip(ours, theirs, strict=True)]
    return [configuration, name, *cells]


def _cell(ours: float | None, theirs: float | None) -> str:
    text = "-" if ours is None else f"{ours:.3f}"
    # The paper's figures keep their own precision, with at least two decimals.
    return text if theirs is None else f"{text} ({theirs:0<4})"
