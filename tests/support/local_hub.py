"""A stand-in for the parts of the Hub's API that an upload uses, Git LFS included."""

import base64
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "hf_invented"


class LocalHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos = {}  # by id: "private", and "files" by path
        self.large_files = {}
        self.received = []  # every request's body
        self.faults = {}  # by a part of the path: a status and JSON or a page's bytes; or None, to hang up

    def download(self, repo, folder):
        for name, content in self.repos[repo]["files"].items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        self.server.received.append(body := self.rfile.read(int(self.headers.get("Content-Length", 0))))
        faults = [fault for part, fault in self.server.faults.items() if part in self.path]
        if None in faults:
            return
        status, answer = faults[0] if faults else self.answer(self.server, body)
        is_page = isinstance(answer, bytes)
        data = answer if is_page else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", len(data))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = respond

    def answer(self, hub, body):
        if self.path.startswith("/storage/"):
            hub.large_files[self.path.removeprefix("/storage/")] = body
            return 200, {}
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"error": "Invalid credentials."}
        if self.path == "/api/validate-yaml":
            return 200, {}
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            name = f"{asked['organization']}/{asked['name']}"
            new = {"private": asked.get("private") or asked.get("visibility") == "private", "files": {}}
            return 200 if hub.repos.setdefault(name, new) is new else 409, {"url": f"{hub.url}/datasets/{name}"}
        if self.path.endswith("/info/lfs/objects/batch"):
            objects = json.loads(body)["objects"]
            places = [{**each, "actions": {"upload": {"href": f"{hub.url}/storage/{each['oid']}"}}} for each in objects]
            return 200, {"objects": places}
        route = re.fullmatch(r"/api/datasets/([^/]+/[^/]+)(?:/(preupload|commit)/main)?", self.path)
        if not route or route[1] not in hub.repos:
            return 404, {"error": "Not found."}
        return getattr(self, route[2] or "info")(route[1], hub.repos[route[1]], body)

    def info(self, name, repo, body):
        return 200, {"id": name, "private": repo["private"], "siblings": [{"rfilename": f} for f in repo["files"]]}

    def preupload(self, name, repo, body):
        modes = {f["path"]: "lfs" if f["path"].endswith(".parquet") else "regular" for f in json.loads(body)["files"]}
        return 200, {"files": [{"path": path, "uploadMode": m, "shouldIgnore": False} for path, m in modes.items()]}

    def commit(self, name, repo, body):
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                repo["files"][value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                repo["files"][value["path"]] = self.server.large_files[value["oid"]]
            elif line["key"] == "deletedFile":
                del repo["files"][value["path"]]
        return 200, {"commitUrl": f"{self.server.url}/datasets/{name}/commit/{'0' * 40}", "commitOid": "0" * 40}

    def log_message(self, *arguments):
        pass
