"""The agent of the stored run, which names this file by its hash: do not edit it."""

from cujbench.tools import Usage


def diagnose(episode):
    episode.report(Usage(input_tokens=900, output_tokens=100, cost_usd=0.25), version="1.0")
    if episode.profile == "alert":
        return
    episode.call("view_screenshot")
    episode.call("get_network_requests", id="har:req_0005")
    found = episode.call("query_sql", query="SELECT id, body FROM logs WHERE severity = 'ERROR'")
    if "error" in found:
        answer = {"component": "orders", "layer": "backend", "evidence": ["har:req_0005"]}
    else:
        cited = ["har:req_0005", found["rows"][0]["id"]]
        answer = {"component": "Ledger Service", "layer": "backend", "evidence": cited}
    if episode.profile == "code":
        episode.call("read_source", path="ledger/app.py")
        answer["blocks"] = [{"file": "ledger/app.py", "start_line": 1, "end_line": 2}]
    episode.call("submit_root_cause", type="availability", reasoning="It is locked.", **answer)
