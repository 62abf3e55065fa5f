"""Verifying a log: work out the command behind each event, run `decide` again, and compare."""

from threerows_domain.audit.reading import Fault, read_events
from threerows_domain.audit.rerun import Audit, audit

__all__ = ["Audit", "Fault", "audit", "read_events"]
