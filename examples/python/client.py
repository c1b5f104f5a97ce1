"""Gets one page, then runs a list and prints its rows, through the HTTP API of `steadfetch up`.

usage: STEADFETCH_TOKEN=... python3 client.py URL...
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request

API = os.environ.get("STEADFETCH_URL", "http://127.0.0.1:7700") + "/api"
HEADERS = {"Authorization": "Bearer " + os.environ["STEADFETCH_TOKEN"], "Content-Type": "application/json"}
POLICY = {"defaults": {"extract": {"price": ".price"}}}


def call(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    try:
        return urllib.request.urlopen(urllib.request.Request(API + path, data, HEADERS), timeout=90)
    except urllib.error.HTTPError as error:
        sys.exit(f"{path} answered {error.code}: {json.load(error)['error']}")


urls = sys.argv[1:] or sys.exit(__doc__)

# One page is one call. The answer is 200 even if the page failed, so look at its state.
page = json.load(call("/fetch", {"url": urls[0], "policy": POLICY}))
print(f"{page['url']} is {page['state']}: {page['error'] or page['data']}", file=sys.stderr)

status = json.load(call("/runs", {"urls": urls, "policy": POLICY}))
run = "/runs/" + status["run_id"]
while status["state"] == "running":
    time.sleep(0.5)
    status = json.load(call(run))

# A run that is done may still be short of rows. Its problems say so.
if status["state"] != "done" or status["problems"]:
    causes = [problem["message"] for problem in status["problems"]] or [status["blocked_reason"] or status["state"]]
    sys.exit("the run is not whole: " + "; ".join(causes))

for line in call(run + "/export?format=jsonl"):
    row = json.loads(line)
    print(row["url"], row["state"], row["data"].get("price"), sep="\t")
