"""Speaks to the server as the page does. The dice are worked out as docs/online.md says, without the server's code."""

import hashlib
import json
import queue
import threading
from contextlib import ExitStack

from web_servers import PATIENCE
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from ur.web.server import PROTOCOL

_PONG = 2**53  # The id of the answer to a heartbeat.


def digest(*words):
    return hashlib.sha256(" ".join(map(str, words)).encode()).hexdigest()


class RefusedError(Exception):
    pass


class Client:
    def __init__(self, server, name="", protocol=PROTOCOL, **options):
        self._stack = ExitStack()
        options = {"origin": server.url.rstrip("/"), "open_timeout": PATIENCE, **options}
        self.socket = self._stack.enter_context(connect(f"ws://127.0.0.1:{server.port}/socket/{protocol}", **options))
        self.name, self.token = name, digest("token", name)
        self.device, self.heartbeats, self.awake = digest("device", name), 0, True
        self.news, self.plies, self.room = None, [], None
        self._inbox = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        """Takes each message at once, as a browser does. Unread ones would hold up pings and the closing handshake."""
        try:
            while True:
                if "heartbeat" in (message := json.loads(self.socket.recv())):
                    self.heartbeats += 1
                    if self.awake:
                        self.socket.send(json.dumps({"type": "ping", "id": _PONG}))
                elif message.get("id") != _PONG:
                    self._inbox.put(message)
                elif "news" in message:
                    self._inbox.put({"news": message["news"]})
        except ConnectionClosed as closed:
            self._inbox.put(closed)

    def close(self):
        self._stack.close()

    def receive(self):
        message = self._inbox.get(timeout=PATIENCE)
        if isinstance(message, ConnectionClosed):
            raise message
        if news := message.get("news"):
            self.news = news
            if "plies" in news:
                self.plies[news["since"] :] = news["plies"]
        return message

    def ask(self, kind, /, **fields):
        self.socket.send(json.dumps({"type": kind, "id": 1, **fields}))
        while "id" not in (reply := self.receive()):
            pass
        if "error" in reply:
            raise RefusedError(reply["error"])
        return reply["result"]

    def until(self, condition):
        """The news, once it meets the condition."""
        while self.news is None or not condition(self.news):
            self.receive()
        return self.news

    def host(self, variant="quick"):
        return self.join(self.ask("host", variant=variant, token=self.token, name=self.name)["room"])

    def join(self, room, **fields):
        self.room, self.news = room, None
        self.ask("join", room=room, token=self.token, device=self.device, name=self.name, **fields)
        self.until(lambda news: True)
        return room

    @property
    def link(self):
        link = digest("ur-dice-1", self.news["game"], self.news["start"])
        for ply in self.plies:
            link = digest("ply", link, ply["roll"], ply["move"])
        return link

    @property
    def secret(self):
        return digest("secret", self.name, len(self.plies))

    def act(self, kind, /, **fields):
        known = {"room": self.room, "link": self.link, "number": self.news["number"]}
        return self.ask(kind, **{**known, "seal": digest("seal", self.name, kind), **fields})

    def commit(self):
        self.act("commit", commitment=digest("commit", self.link, self.news["you"], self.secret))

    def reveal(self):
        self.act("reveal", secret=self.secret)

    def record(self):
        news = self.news
        game = {key: news[key] for key in ("start", "note", "ending")}
        game.update(news["names"], id=news["game"], plies=self.plies, roll=news["view"]["roll"])
        return self.ask("record", game=game)["text"]


def throw(*players):
    """One roll, which may turn out to be a pass. Both players know of it afterwards."""
    count = len(players[0].plies)
    for step in (Client.commit, Client.reveal):
        for player in players:
            step(player)
    for player in players:
        player.until(lambda news, player=player: news["view"]["roll"] is not None or len(player.plies) > count)


def throw_until_a_move(*players):
    """Returns the player who has to move."""
    while players[0].news["view"]["roll"] is None:
        throw(*players)
    return next(player for player in players if player.news["you"] == player.news["view"]["turn"])


def play_move(*players):
    mover = throw_until_a_move(*players)
    count = len(mover.plies)
    mover.act("play", move=mover.news["view"]["moves"][-1]["move"])
    for player in players:
        player.until(lambda news, player=player: len(player.plies) > count)
