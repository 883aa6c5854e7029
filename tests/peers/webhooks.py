"""A provider that uses the standardwebhooks package. Usage: webhooks.py PORT SECRET CALLBACK_URL_FILE.

It accepts only calls whose signature verifies, leaves each payment pending, and reports its success by a callback.
"""

import json
import sys
import urllib.request
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from standardwebhooks import Webhook

webhook = Webhook(sys.argv[2])


class Provider(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        webhook.verify(body, dict(self.headers), json_parse=False)
        reply = b'{"status": "pending"}'
        self.send_response(200)
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)
        return body

    def do_GET(self):
        self.answer()

    def do_PUT(self):
        order, now = json.loads(self.answer()), datetime.now(UTC)
        news = {"reference": self.path.strip("/"), "status": "succeeded", "id": "付款-1"}
        body = json.dumps(news | {"amount": order["amount"], "currency": order["currency"]}, ensure_ascii=False)
        headers = {
            "webhook-id": "msg_1",
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": webhook.sign("msg_1", now, body),
        }
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(urllib.request.Request(Path(sys.argv[3]).read_text(), body.encode(), headers))

    def log_message(self, *_):
        pass


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Provider).serve_forever()
