"""A Stellar RPC server on loopback. Its methods, limits and errors are those of stellar-rpc's published API."""

import base64
import dataclasses
import hashlib
import http.server
import json
import threading

import entries
from entries import number, text, value
from envelopes import listed, words

PASSPHRASE = "Public Global Stellar Network ; September 2015"
MAX_KEYS, MAX_KEY, MAX_REQUEST = 200, 16 * 1024, 512 * 1024
TTL = 9
CREATED, UPDATED, REMOVED, STATE, RESTORED = range(5)
TX_SET_HASH = bytes(range(100, 132))
APPLICATION_ORDER = 3


class RpcError(Exception):
    """Its arguments are a code and a message."""


@dataclasses.dataclass
class Entry:
    data: bytes
    modified: int
    live_until: int | None

    def xdr(self):
        return words(self.modified) + self.data + words(0)


def ttl_xdr(key, live_until):
    return Entry(words(TTL) + hashlib.sha256(key).digest() + words(live_until), 1, None).xdr()


def diagnostic(topics, data):
    return text(words(0, 0, 0, 2, 0) + listed(topics) + data)


def metric(name, figure):
    return diagnostic([value({"symbol": "core_metrics"}), value({"symbol": name})], value({"u64": figure}))


class Node:
    """A network whose next ledger is a snapshot's."""

    def __init__(self, snapshot):
        self.sequence, self.time = snapshot["sequence_number"] - 1, snapshot["timestamp"]
        self.protocol = 30
        self.entries, self.transactions, self.headers = {}, {}, {}
        for item in snapshot["ledger_entries"]:
            self.put(item["entry"]["data"], item["live_until"], item["entry"]["last_modified_ledger_seq"])

    def put(self, data, live_until=None, modified=None):
        key, encoded = entries.encode(data)
        self.entries[key] = Entry(encoded, modified or self.sequence, live_until)

    def header(self):
        signed = words(1, 0) + bytes(32) + words(64) + bytes(64)
        consensus = TX_SET_HASH + number(self.time) + words(0) + signed
        totals = number(10**18) + number(0) + words(0) + number(0)
        middle = bytes(64) + words(self.sequence) + totals + words(100, 5000000, 1000)
        return words(self.protocol) + bytes(32) + consensus + middle + bytes(128) + words(0)

    def close_ledger(self):
        self.sequence += 1
        self.time += 5

    def apply(self, answer):
        """Makes the writes of a host's answer, and returns them as LedgerEntryChanges."""
        changes = []
        for write in answer["writes"]:
            key = base64.b64decode(write["key_xdr"])
            old = self.entries.pop(key, None)
            archived = old and old.live_until == 0
            changes += [words(RESTORED if archived else STATE) + old.xdr()] if old else []
            if write["entry_xdr"]:
                new = Entry(base64.b64decode(write["entry_xdr"])[4:-4], self.sequence, old and old.live_until)
                changes.append(words(UPDATED if old else CREATED) + new.xdr())
                self.entries[key] = new
            elif old:
                changes.append(words(REMOVED) + key)
                changes += [words(STATE) + ttl_xdr(key, old.live_until)]
                changes += [words(REMOVED, TTL) + hashlib.sha256(key).digest()]
        for ttl in answer["ttls"]:
            key = base64.b64decode(ttl["key_xdr"])
            old, self.entries[key].live_until = self.entries[key].live_until, ttl["live_until"]
            changes += [words(STATE) + ttl_xdr(key, old)] if old else []
            changes.append(words({None: CREATED, 0: RESTORED}.get(old, UPDATED)) + ttl_xdr(key, ttl["live_until"]))
        return listed(changes)

    def include(self, envelope, answer, failure=-2, fees=None, operation=24):
        """Closes a ledger with a transaction, to which the host gave that answer. Returns the transaction's hash.
        `fees` are the non-refundable fee, the refundable one and the rent, if the node records them."""
        self.sequence += 1
        self.headers[self.sequence] = self.header()
        figures = [metric("cpu_insn", answer["cpu"]), metric("mem_byte", answer["mem"])]
        figures = figures if operation == 24 else []
        charged = words(1, 0) + b"".join(map(number, fees)) if fees else words(0)
        if answer["ok"]:
            events = listed(map(base64.b64decode, answer["events_xdr"]))
            operations = listed([words(0) + self.apply(answer) + events])
            returned = words(1) + base64.b64decode(answer["result_xdr"]) if operation == 24 else words(0)
            soroban = words(1) + charged + returned
            result = words(0, 1, 0, operation, 0) + bytes(32 if operation == 24 else 0)
        else:
            operations, soroban = words(0), words(1) + charged + words(0)
            result = number(-1, 4) + words(1, 0, operation) + number(failure, 4)
            if answer["error"]["type"] == "Contract":
                error = words(2, 0, answer["error"]["code"])
                figures.append(diagnostic([value({"symbol": "host_fn_failed"}), error], value("void")))
        is_fee_bump = envelope.startswith(words(5))
        if is_fee_bump:
            result = number(1 if answer["ok"] else -13, 4) + bytes(32) + number(100) + result + words(0)
        digest = hashlib.sha256(envelope).hexdigest()
        self.transactions[digest] = {
            "status": "SUCCESS" if answer["ok"] else "FAILED",
            "applicationOrder": APPLICATION_ORDER,
            "feeBump": is_fee_bump,
            "envelopeXdr": text(envelope),
            "resultXdr": text(number(100) + result + words(0)),
            "resultMetaXdr": text(words(4, 0, 0) + operations + words(0) + soroban + words(0, 0)),
            "diagnosticEventsXdr": figures,
            "ledger": self.sequence,
            "createdAt": str(self.time),
        }
        self.close_ledger()
        return digest

    def window(self):
        return {"latestLedger": self.sequence, "oldestLedger": self.sequence - 120959}

    def get_network(self):
        return {"passphrase": PASSPHRASE, "protocolVersion": self.protocol}

    def get_latest_ledger(self):
        known = {"id": "00" * 32, "protocolVersion": self.protocol, "sequence": self.sequence}
        return {**known, "closeTime": str(self.time), "headerXdr": text(self.header()), "metadataXdr": ""}

    def get_ledger_entries(self, keys):
        if len(keys) > MAX_KEYS:
            raise RpcError(-32602, "too many keys")
        found = []
        for key in map(base64.b64decode, keys):
            if len(key) > MAX_KEY:
                raise RpcError(-32602, "a key is too large to decode")
            if key.startswith(words(TTL)):
                raise RpcError(-32602, "a TTL is not an entry to ask for")
            if entry := self.entries.get(key):
                ttl = {} if entry.live_until is None else {"liveUntilLedgerSeq": entry.live_until}
                encoded = {"key": text(key), "xdr": text(entry.data), "extXdr": text(words(0))}
                found.append({**encoded, "lastModifiedLedgerSeq": entry.modified, **ttl})
        return {"entries": found, "latestLedger": self.sequence}

    def get_transaction(self, **params):
        record = self.transactions.get(params["hash"], {"status": "NOT_FOUND"})
        return {**self.window(), "txHash": params["hash"], **record}

    def get_ledgers(self, **params):
        start = params["startLedger"]
        if start not in self.headers:
            raise RpcError(-32600, "the start is outside the ledgers that are kept")
        header = text(bytes(32) + self.headers[start] + words(0))
        return {**self.window(), "ledgers": [{"sequence": start, "headerXdr": header}], "cursor": str(start)}

    def answer(self, request):
        methods = {
            "getNetwork": self.get_network,
            "getLatestLedger": self.get_latest_ledger,
            "getLedgerEntries": self.get_ledger_entries,
            "getTransaction": self.get_transaction,
            "getLedgers": self.get_ledgers,
        }
        return methods[request["method"]](**request.get("params", {}))


@dataclasses.dataclass
class Reply:
    status: int = 200
    body: str = ""
    headers: dict = dataclasses.field(default_factory=dict)

    @classmethod
    def of(cls, request_id=1, **members):
        return cls(body=json.dumps({"jsonrpc": "2.0", "id": request_id, **members}))


HANG_UP, STALL = Reply(0), Reply(1)


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def reply_to(self, body):
        if len(body) > MAX_REQUEST or self.headers["Content-Type"] != "application/json":
            return Reply(413 if len(body) > MAX_REQUEST else 415)
        request = json.loads(body)
        self.server.requests.append({**request, "headers": self.headers, "client": self.client_address})
        if self.server.faults:
            return self.server.faults.pop(0)
        try:
            return Reply.of(request["id"], result=self.server.node.answer(request))
        except RpcError as error:
            return Reply.of(request["id"], error=dict(zip(("code", "message"), error.args, strict=True)))

    def do_POST(self):
        reply = self.reply_to(self.rfile.read(int(self.headers["Content-Length"])))
        if reply is STALL:
            self.rfile.read()  # until the client gives up
        if reply is STALL or reply is HANG_UP:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for name, content in {**reply.headers, "Content-Length": len(reply.body.encode())}.items():
            self.send_header(name, content)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        """It would clutter the tests' output."""


class Server(http.server.ThreadingHTTPServer):
    """Serves `node`, once it has given each reply of `faults`. It keeps the `requests`."""

    def __init__(self, node):
        super().__init__(("127.0.0.1", 0), Handler)
        self.node, self.faults, self.requests = node, [], []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def batches(self):
        return [request["params"]["keys"] for request in self.requests if request["method"] == "getLedgerEntries"]
