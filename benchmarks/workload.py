"""The snapshots and tool calls that the benchmarks share."""

from benchmarks.measure import ROOT

# Every tool but the submission, with arguments that succeed on any snapshot of the corpus.
CALLS: dict[str, dict[str, str]] = {
    "get_cuj_report": {},
    "view_screenshot": {},
    "get_browser_console": {},
    "get_network_requests": {},
    "get_dom_snapshot": {},
    "get_browser_storage": {},
    "get_frontend_spans": {},
    "search_logs": {},
    "get_traces": {},
    "get_error_rate": {},
    "get_recent_changes": {},
    "get_service_topology": {},
    "get_metrics": {},
    "query_sql": {"query": "SELECT service, count(*) FROM spans GROUP BY 1 ORDER BY 1"},
    "list_source": {},
    "search_source": {"query": "timeout"},
    "read_source": {"path": "README.md"},
}
SIX_TOOLS = (
    "get_cuj_report",
    "get_network_requests",
    "get_browser_console",
    "get_traces",
    "search_logs",
    "get_error_rate",
)


def snapshot_ids(count: int) -> list[str]:
    """Ids are hashes, so the first ones are an arbitrary sample."""
    return sorted(path.stem for path in (ROOT / "snapshots/archives").glob("*.cuj"))[:count]
