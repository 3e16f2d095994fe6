"""A stand-in for Slack: Socket Mode, two methods of the Web API, and each event's response_url."""

import html
import re
from collections import Counter

from aiohttp import web

from tests.chat.stand_ins.service import Service


def use(address, set_attribute=setattr):
    """Point the bot at a stand-in."""
    from ladder.chat.services import slack_bot

    set_attribute(slack_bot, "API", f"http://{address}/api/")


class Slack(Service):
    NAME, WORKSPACE, OTHER_WORKSPACE = "slack", "T0OFFICE", "T0RIVALS"
    CHANNEL, OTHER_CHANNEL = "C0PINGPONG", "C0DARTS"
    TOKENS = "xoxb-invented-for-tests", "xapp-invented-for-tests"
    use = staticmethod(use)

    def __init__(self):
        super().__init__()
        self._uses, self._envelopes = Counter(), {}

    def link_to(self, channel):
        return f"https://office.slack.com/archives/{channel}"

    def add_to(self, club):
        return club.add_slack_bot(self.link_to(self.CHANNEL), *self.TOKENS)

    def routes(self):
        return [
            web.post("/api/auth.test", self._auth_test),
            web.post("/api/apps.connections.open", self._open),
            web.get("/link", self._socket),
            web.post("/response/{event}", self._respond),
        ]

    def _with_token(self, request, token, **answer):
        if request.headers.get("Authorization") != f"Bearer {token}":
            return web.json_response({"ok": False, "error": "invalid_auth"})
        if self.is_revoked:
            return web.json_response({"ok": False, "error": "token_revoked"})
        return web.json_response({"ok": True, **answer})

    async def _auth_test(self, request):
        return self._with_token(request, self.TOKENS[0], team="Office", team_id=self.WORKSPACE)

    async def _open(self, request):
        return self._with_token(request, self.TOKENS[1], url=f"ws://{self.address}/link?ticket=1")

    async def _socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.connections += 1
        self.sockets.append(socket)
        try:
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    self._envelopes[frame.json()["envelope_id"]].is_acknowledged = True
        finally:
            self.sockets[:] = [other for other in self.sockets if other is not socket]
        return socket

    def ask_to_reconnect(self):
        """Slack does this every few hours."""
        self.call(self.sockets[-1].send_json({"type": "disconnect", "reason": "refresh_requested"}))

    def _shared(self, sent):
        return {"trigger_id": sent.id, "response_url": f"http://{self.address}/response/{sent.id}"}

    def command_frame(self, sent, text, workspace):
        escaped = re.sub(r"&lt;@(\w+)&gt;", r"<@\1|handle>", html.escape(text, quote=False))
        payload = {"command": "/ladder", "text": escaped, "channel_id": sent.channel}
        payload |= {"team_id": workspace, "user_id": sent.user, "user_name": "a.handle"}
        return {"type": "slash_commands", "payload": payload | self._shared(sent)}

    def button_frame(self, sent, value):
        container = {"type": "message", "message_ts": sent.pressed.id, "channel_id": sent.channel}
        payload = {
            "type": "block_actions",
            "team": {"id": self.WORKSPACE},
            "user": {"id": sent.user, "username": "a.handle", "team_id": self.WORKSPACE},
            "container": container | {"is_ephemeral": bool(sent.pressed.only_for)},
            "actions": [{"type": "button", "action_id": "button-0", "value": value}],
        }
        return {"type": "interactive", "payload": payload | self._shared(sent)}

    def framed(self, sent):
        self._envelopes[envelope := self.new_id()] = sent
        return sent.frame | {"envelope_id": envelope, "accepts_response_payload": True}

    async def _respond(self, request):
        sent, body = self.sent[request.match_info["event"]], await request.json()
        if self.takes_a_429():
            return web.Response(status=429, text="rate_limited", headers={"Retry-After": "0"})
        self._uses[sent.id] += 1
        self.check(self._uses[sent.id] <= 5, "used_url")
        if body.get("delete_original"):
            self.messages[:] = [other for other in self.messages if other is not sent.pressed]
        if sent.pressed and body.get("replace_original", True):
            self.show(sent, self._drawn(sent.pressed, body))
        else:
            message = self.new_message(sent, body.get("response_type") != "in_channel")
            self.show(sent, self._drawn(message, body))
        return web.Response(text="ok")

    def _drawn(self, message, body):
        (section,), *actions = (block["elements"] for block in body["blocks"])
        parts, buttons = section["elements"], actions[0] if actions else []
        self.check(all(part.get("text") or part["type"] == "user" for part in parts), "no text")
        self.check(len(body["text"]) <= 4000 and len(buttons) <= 25, "too long")
        self.check(len({own["action_id"] for own in buttons}) == len(buttons), "repeated id")
        for own in buttons:
            self.check(len(own["text"]["text"]) <= 75 and len(own["value"]) <= 2000, "long button")
        message.text = "".join(part.get("text") or f"<@{part['user_id']}>" for part in parts)
        message.notified = [part["user_id"] for part in parts if part["type"] == "user"]
        message.notified += re.findall(r"<[@!](\w+)", body["text"])
        message.buttons = {html.unescape(own["text"]["text"]): own["value"] for own in buttons}
        message.raw = body
        return message
