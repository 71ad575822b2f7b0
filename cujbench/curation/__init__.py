"""Curating a corpus: the audit."""

from cujbench.curation.audit import Audit, audit

__all__ = ["Audit", "audit"]
