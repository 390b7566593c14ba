"""Our figures for the paper's configurations, beside those that it published (Tables 2 to 4)."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from triage.evaluation.markdown import table
from triage.evaluation.measures import Performance
from triage.evaluation.results import PatternResults
from triage.networks.paper_configurations import Configuration
from triage.patterns import Pattern

# Serrano et al. 2022, J. Imaging 8(7):197, CC BY 4.0. Specificity, sensitivity and AUC in
# hundredths, for each pattern and then for their average.
_PUBLISHED = dict(
    zip(
        Configuration,
        [
            "89 91 95, 74 87 87, 61 83 77, 69 66 74, 69 76 79, 90 48 83, 71 88 88, 75 77 83",
            "95 97 99, 82 70 85, 70 68 77, 74 63 75, 86 72 86, 95 36 88, 77 79 85, 83 69 85",
            "94 95 98, 81 86 91, 65 73 76, 60 68 71, 78 72 82, 84 73 85, 73 88 87, 77 79 84",
            "95 96 98, 86 79 92, 71 76 80, 65 72 77, 69 78 83, 80 61 78, 75 87 88, 78 78 85",
            "92 99 99, 80 82 90, 71 68 80, 78 77 86, 77 69 81, 72 86 89, 72 85 87, 77 81 87",
            "97 97 98, 76 81 87, 60 88 79, 78 79 86, 80 77 85, 79 71 89, 73 79 89, 78 82 88",
            "98 97 99, 82 75 89, 74 84 86, 78 68 80, 78 68 85, 89 97 96, 76 87 91, 82 82 89",
            "98 97 99, 86 92 94, 85 83 91, 79 87 89, 72 82 82, 87 93 96, 68 99 91, 82 90 92",
        ],
        strict=True,
    )
)
# Accuracy, PPV, specificity, sensitivity and AUC of the rule.
_PUBLISHED_RULE = {
    Configuration.TRIPLE_CIELAB_CCM: (0.9685, 0.9789, 0.9703, 0.9673, None),
    Configuration.TRIPLE_CAM16_CCM: (0.9699, 0.9527, 0.9423, 0.9934, 0.997),
}


def paper_tables(
    patterns: Mapping[Configuration, PatternResults],
    rule: Mapping[Configuration, Mapping[str, Performance]],
) -> str:
    """Markdown. Each cell is our figure on `test`, then the paper's on its own data in brackets."""
    sections = []
    for title, triple in (("Table 2: single and dual", False), ("Table 3: triple", True)):
        if chosen := [c for c in patterns if bool(c.texture) == triple]:
            rows = [row for c in chosen for row in _pattern_rows(c, patterns[c])]
            columns = ["Configuration", "Pattern", "Specificity", "Sensitivity", "AUC"]
            sections += [f"### {title}", table(columns, rows)]
    if chosen := [c for c in rule if c in _PUBLISHED_RULE]:
        measures = ("Accuracy", "PPV", "Specificity", "Sensitivity", "AUC")
        rows = [
            _row(c, source, _values(result, *map(str.lower, measures)), _PUBLISHED_RULE[c])
            for c in chosen
            for source, result in rule[c].items()
            if result.positives
        ]
        columns = ["Configuration", "Source", *measures]
        sections += ["### Table 4: BCC by the rule", table(columns, rows)]
    return "\n\n".join(sections) + "\n"


def _pattern_rows(configuration: Configuration, results: PatternResults) -> Iterator[list[str]]:
    ours = [_values(results.each[p], "specificity", "sensitivity", "auc") for p in Pattern]
    known = ([value for value in column if value is not None] for column in zip(*ours, strict=True))
    ours.append([fmean(column) if column else None for column in known])
    names = [*(pattern.label for pattern in Pattern), "**average**"]
    for name, row, theirs in zip(names, ours, _PUBLISHED[configuration].split(","), strict=True):
        yield _row(configuration, name, row, [int(figure) / 100 for figure in theirs.split()])


def _values(result: Performance, *names: str) -> list[float | None]:
    return [estimate and estimate.value for estimate in (getattr(result, n) for n in names)]


def _row(
    configuration: str, name: str, ours: Sequence[float | None], theirs: Sequence[float | None]
) -> list[str]:
    cells = [
        ("-" if our is None else f"{our:.3f}") + ("" if their is None else f" ({their:0<4})")
        for our, their in zip(ours, theirs, strict=True)
    ]
    return [configuration, name, *cells]
