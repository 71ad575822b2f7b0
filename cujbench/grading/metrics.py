"""The table of metrics. Reports, `compare` and `load_run` carry whatever it lists.

To add one, add its row here, have a scorer in `scores.py` return a value under its name, and say
what it means in `reports/render/meanings.py`.
"""

from dataclasses import dataclass

CHECKPOINTS = (10, 20, 40, 60)  # The calls after which an incident's claims are also scored.


@dataclass(frozen=True)
class Metric:
    """A value for each episode, averaged over the episodes where it is defined.

    A rate lies between 0 and 1; any other metric is a count. The terminal report leaves out
    those that are not `brief` unless it is asked for all.
    """

    name: str
    title: str
    rate: bool = True
    higher_is_better: bool = True
    brief: bool = True


METRICS = {
    metric.name: metric
    for metric in (
        Metric("triage", "triage (mean F1 over budget)"),
        *(Metric(f"f1_at_{n}", f"F1 after {n} calls") for n in CHECKPOINTS),
        Metric("cause_recall", "causes found"),
        Metric("cause_precision", "claims that are right"),
        Metric("all_causes", "whole set and nothing else"),
        *(
            Metric(f"all_causes_at_{n}", f"whole set after {n} calls", brief=False)
            for n in CHECKPOINTS
        ),
        Metric("cause_layer", "layer right, of causes found", brief=False),
        Metric("cause_type", "type right, of causes found", brief=False),
        Metric("exact", "exact (all three fields)"),
        Metric("a1", "A@1 (component and type)"),
        Metric("cm", "CM component"),
        Metric("lm", "LM layer"),
        Metric("tm", "TM type"),
        Metric("pce", "PCE equal credit"),
        Metric("pcw", "PCW weighted credit"),
        Metric("localization", "localization (causal lines)"),
        Metric("file_localization", "localization by file", brief=False),
        Metric("function_localization", "localization by function", brief=False),
        Metric("false_alarm", "false alarms when healthy", higher_is_better=False),
        Metric("sr", "SR submitted"),
        Metric("cm_submitted", "CM of submitted", brief=False),
        Metric("lm_submitted", "LM of submitted", brief=False),
        Metric("tm_submitted", "TM of submitted", brief=False),
        Metric("pce_submitted", "PCE of submitted", brief=False),
        Metric("pcw_submitted", "PCW of submitted", brief=False),
        Metric("evidence_seen", "decisive evidence seen"),
        Metric("er", "ER evidence recall"),
        Metric("evidence_precision", "evidence precision"),
        Metric("tc", "TC tool coverage"),
        Metric("calls", "calls an episode", rate=False, higher_is_better=False),
        Metric("ec", "EC extra calls", rate=False, higher_is_better=False),
    )
}
