"""A stand-in for Discord: version 10 of the gateway, and the routes that interactions use."""

import json
import re

from aiohttp import web

from tests.chat.stand_ins.service import Service

APPLICATION = "900000000000000001"
_EPHEMERAL, _THINKING, _DEFERRED_UPDATE = 64, 5, 6
_HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 1, 2, 6, 10, 11


def use(address, set_attribute=setattr):
    """Point the library at a stand-in."""
    from discord.gateway import DiscordWebSocket
    from discord.http import Route
    from yarl import URL

    set_attribute(Route, "BASE", f"http://{address}/api/v10")
    set_attribute(DiscordWebSocket, "DEFAULT_GATEWAY", URL(f"ws://{address}/gateway"))


def _json(body, status=200, **headers):
    # The library reads JSON only if its type has no charset.
    headers |= {"Content-Type": "application/json"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def _user(user):
    return {"id": user, "username": "a.handle", "discriminator": "0", "avatar": None}


class Discord(Service):
    NAME, WORKSPACE, OTHER_WORKSPACE = "discord", "700000000000000001", "700000000000000002"
    CHANNEL, OTHER_CHANNEL = "800000000000000001", "800000000000000002"
    TOKENS = ("invented.for.tests-and-nothing-else",)
    use = staticmethod(use)

    def __init__(self):
        super().__init__()
        self.is_in_server, self.commands, self.intents, self.resumed = True, None, None, 0
        self._originals, self._thinking, self._sequence = {}, set(), 0

    def link_to(self, channel):
        return f"https://discord.com/channels/{self.WORKSPACE}/{channel}"

    def add_to(self, club):
        return club.add_discord_bot(self.link_to(self.CHANNEL), *self.TOKENS)

    def routes(self):
        hook = f"/api/v10/webhooks/{APPLICATION}/{{event}}"
        commands = f"/api/v10/applications/{APPLICATION}/guilds/{self.WORKSPACE}/commands"
        return [
            web.get("/api/v10/users/@me", self._me),
            web.get("/api/v10/oauth2/applications/@me", self._application),
            web.put(commands, self._set_commands),
            web.get("/gateway", self._gateway),
            web.post("/api/v10/interactions/{event}/{token}/callback", self._acknowledge),
            web.patch(f"{hook}/messages/@original", self._edit),
            web.post(hook, self._follow_up),
        ]

    def _accepts(self, token):
        return token == self.TOKENS[0] and not self.is_revoked

    async def _me(self, request):
        if not self._accepts(request.headers["Authorization"].removeprefix("Bot ")):
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        return _json(_user(APPLICATION) | {"bot": True})

    async def _application(self, request):
        about = {"id": APPLICATION, "name": "Ladder", "description": "", "icon": None}
        settings = {"bot_public": False, "bot_require_code_grant": False, "verify_key": ""}
        return _json(about | settings | {"owner": _user("1")})

    async def _set_commands(self, request):
        if not self.is_in_server:
            return _json({"message": "Missing Access", "code": 50001}, 403)
        self.commands = await request.json()
        return _json([own | {"id": "1", "application_id": APPLICATION} for own in self.commands])

    def _dispatch(self, name, data):
        self._sequence += 1
        return {"op": 0, "t": name, "s": self._sequence, "d": data}

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    await self._take(socket, frame.json()["op"], frame.json()["d"])
        finally:
            self.sockets[:] = [other for other in self.sockets if other is not socket]
        return socket

    async def _take(self, socket, op, data):
        if op == _HEARTBEAT:
            return await socket.send_json({"op": _HEARTBEAT_ACK})
        if not self._accepts(data["token"]):
            return await socket.close(code=4004, message=b"Authentication failed.")
        if op == _IDENTIFY:
            self.intents = data["intents"]
            ready = {"v": 10, "user": _user(APPLICATION), "guilds": [], "session_id": "session"}
            ready |= {"resume_gateway_url": f"ws://{self.address}/gateway"}
            await socket.send_json(self._dispatch("READY", ready))
        elif op == _RESUME:
            self.resumed += 1
            await socket.send_json(self._dispatch("RESUMED", {}))
        self.connections += 1
        return self.sockets.append(socket)

    def _interaction(self, sent, workspace):
        member = {"user": _user(sent.user), "roles": [], "flags": 0, "permissions": "0"}
        channel = {"id": sent.channel, "type": 0, "name": "general", "position": 0}
        return {
            "id": sent.id,
            "token": sent.id,
            "application_id": APPLICATION,
            "version": 1,
            "guild_id": workspace,
            "channel": channel,
            "member": member,
            "attachment_size_limit": 0,
        }

    def command_frame(self, sent, text, workspace):
        data = {"id": "1", "name": "ladder", "type": 1, "guild_id": self.WORKSPACE}
        data["options"] = [{"name": "text", "type": 3, "value": text}]
        return self._interaction(sent, workspace) | {"type": 2, "data": data}

    def button_frame(self, sent, value):
        pressed = {"type": 3, "data": {"custom_id": value, "component_type": 2}}
        return (
            self._interaction(sent, self.WORKSPACE)
            | pressed
            | {"message": self._as_json(sent.pressed)}
        )

    def framed(self, sent):
        return self._dispatch("INTERACTION_CREATE", sent.frame)

    def _as_json(self, message):
        return {
            "id": message.id,
            "channel_id": message.channel,
            "type": 0,
            "content": message.text,
            "author": _user(APPLICATION),
            "flags": _EPHEMERAL if message.only_for else 0,
        }

    async def _acknowledge(self, request):
        sent, body = self.sent[request.match_info["event"]], await request.json()
        if sent.is_acknowledged:
            return _json(
                {"message": "Interaction has already been acknowledged.", "code": 40060}, 400
            )
        if body["type"] == _THINKING:
            is_private = body.get("data", {}).get("flags") == _EPHEMERAL
            self._originals[sent.id] = self.new_message(sent, is_private)
            self._thinking.add(sent.id)
        else:
            self.check(body["type"] == _DEFERRED_UPDATE and sent.pressed, "wrong kind of response")
            self._originals[sent.id] = sent.pressed
        sent.is_acknowledged = True
        return _json({"interaction": {"id": sent.id, "type": sent.frame["type"]}})

    async def _edit(self, request):
        return await self._write(request, is_edit=True)

    async def _follow_up(self, request):
        return await self._write(request, is_edit=False)

    async def _write(self, request, is_edit):
        sent, body = self.sent[request.match_info["event"]], await request.json()
        if self.takes_a_429():
            limit = {"message": "You are being rate limited.", "retry_after": 0.05, "global": False}
            return _json(limit, 429, Via="1.1 google")
        self.check(sent.is_acknowledged, "Unknown Webhook")
        # The first follow-up takes the place of "thinking", and keeps that message's privacy.
        if is_edit or sent.id in self._thinking:
            message = self._originals[sent.id]
        else:
            message = self.new_message(sent, body.get("flags", 0) & _EPHEMERAL)
        self._thinking.discard(sent.id)
        self.show(sent, self._drawn(message, body))
        return _json(self._as_json(message))

    def _drawn(self, message, body):
        rows, content = body.get("components", []), body["content"]
        buttons = [own for row in rows for own in row["components"]]
        self.check(0 < len(content) <= 2000 and len(rows) <= 5, "too long")
        self.check(len({own["custom_id"] for own in buttons}) == len(buttons), "repeated id")
        for own in buttons:
            self.check(len(own["label"]) <= 80 and len(own["custom_id"]) <= 100, "long button")
        allowed = body.get("allowed_mentions", {"parse": ["users", "everyone"]})
        message.notified = [
            user
            for user in re.findall(r"<@(\d+)>", content)
            if "users" in allowed["parse"] or user in map(str, allowed.get("users", ()))
        ]
        message.notified += re.findall("@(everyone|here)", content) * (
            "everyone" in allowed["parse"]
        )
        message.text = re.sub(r"\\(\W|_)", r"\1", content).replace("\u200b", "")
        message.buttons = {own["label"]: own["custom_id"] for own in buttons}
        message.raw = body
        return message
