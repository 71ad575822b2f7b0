"""The table of metrics. Reports, `compare` and `load_run` carry whatever it lists.

To add one, add its row here and have a scorer in `scores.py` return a value under its name.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    """A value for each episode, averaged over the episodes where it is defined.

    A rate lies between 0 and 1; any other metric is a count. The terminal report leaves out
    those that are not `brief` unless it is asked for all.
    """

    name: str
    title: str
    section: str
    rate: bool = True
    higher_is_better: bool = True
    brief: bool = True


_DIAGNOSIS, _SUBMITTED, _WORK = "Diagnosis", "Of those submitted", "Evidence and tools"

METRICS = {
    metric.name: metric
    for metric in (
        Metric("exact", "exact (all three fields)", _DIAGNOSIS),
        Metric("a1", "A@1 (component and type)", _DIAGNOSIS),
        Metric("cm", "CM component", _DIAGNOSIS),
        Metric("lm", "LM layer", _DIAGNOSIS),
        Metric("tm", "TM type", _DIAGNOSIS),
        Metric("pce", "PCE equal credit", _DIAGNOSIS, brief=False),
        Metric("pcw", "PCW weighted credit", _DIAGNOSIS, brief=False),
        Metric("false_alarm", "false alarms when healthy", _DIAGNOSIS, higher_is_better=False),
        Metric("sr", "SR submitted", _DIAGNOSIS),
        Metric("cm_submitted", "CM of submitted", _SUBMITTED, brief=False),
        Metric("lm_submitted", "LM of submitted", _SUBMITTED, brief=False),
        Metric("tm_submitted", "TM of submitted", _SUBMITTED, brief=False),
        Metric("pce_submitted", "PCE of submitted", _SUBMITTED, brief=False),
        Metric("pcw_submitted", "PCW of submitted", _SUBMITTED, brief=False),
        Metric("evidence_seen", "decisive evidence seen", _WORK),
        Metric("er", "ER evidence recall", _WORK),
        Metric("evidence_precision", "evidence precision", _WORK),
        Metric("tc", "TC tool coverage", _WORK, brief=False),
        Metric("calls", "calls an episode", _WORK, rate=False, higher_is_better=False),
        Metric("ec", "EC extra calls", _WORK, rate=False, higher_is_better=False, brief=False),
    )
}
