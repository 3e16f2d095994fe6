"""The bot in Slack, through Socket Mode.

Every answer goes to the address that comes with its event. So the app needs only the `commands`
scope, is in no channel, and cannot read a message.
"""

import asyncio
import html
import logging
import re
import time
from collections.abc import Iterator

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from ladder.chat.posts import Answer, Event, Post, shortened
from ladder.chat.services.responder import CannotConnectError, Responder, TokenRefusedError
from ladder.chat_services import ChatAccount

API = AsyncWebClient.BASE_URL
_CHECK_SECONDS = 300
"""How often the bot token is tried. Nothing else shows that the app has been removed."""
_WAIT_SECONDS, _RETRIES = 30, 5
_UNREACHABLE = (SlackClientError, aiohttp.ClientError, OSError)
_LONGEST_TEXT, _LONGEST_LABEL = 3000, 75
_REFUSALS = (
    *("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"),
    *("not_allowed_token_type", "missing_scope"),
)
_MENTION = re.compile(r"<@(\w+)(?:\|[^>]*)?>")
_LINK = re.compile(r"<(?:https?|mailto|tel):[^|>]*\|([^>]*)>")
_log = logging.getLogger(__name__)

Json = dict[str, object]


async def serve(responder: Responder) -> None:
    """Connect, and answer until the connection is lost."""
    web = AsyncWebClient(responder.login.token, API, _WAIT_SECONDS)
    # Left to itself, the client would try a revoked token every few seconds, and tell nobody.
    client = SocketModeClient(
        responder.login.app_token, web_client=web, auto_reconnect_enabled=False
    )

    async def listen(_: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        # If this fails, Slack tells the sender so, and the command must not be carried out.
        await client.send_socket_mode_response(SocketModeResponse(request.envelope_id))
        if event := _event_of(request):
            responder.start(_answer(responder, event, request.payload["response_url"]))

    client.socket_mode_request_listeners.append(listen)
    try:
        workspace = (await web.auth_test())["team_id"]
        client.wss_uri = await client.issue_new_wss_url()
        async with asyncio.timeout(_WAIT_SECONDS):
            await client.connect()
        responder.connected(workspace)
        await _watch(web, client)
    except SlackApiError as error:
        raise _refusal(error) from None
    except _UNREACHABLE:
        raise CannotConnectError("Slack cannot be reached.") from None
    finally:
        await client.close()


async def _watch(web: AsyncWebClient, client: SocketModeClient) -> None:
    """Return when the connection is lost, and raise if the bot token is refused."""
    checked = time.monotonic()
    while True:
        # The client holds this lock while Slack has it change to a new connection.
        async with asyncio.timeout(_WAIT_SECONDS), client.connect_operation_lock:
            if not await client.is_connected():
                return
        if time.monotonic() - checked > _CHECK_SECONDS:
            checked = time.monotonic()
            await _check_token(web)
        await asyncio.sleep(0.2)


async def _check_token(web: AsyncWebClient) -> None:
    """Raise if the bot token is refused. Any other failure is no reason to drop the connection."""
    try:
        await web.auth_test()
    except _UNREACHABLE as error:
        if isinstance(error, SlackApiError) and _code_of(error) in _REFUSALS:
            raise


def _code_of(error: SlackApiError) -> object:
    """An answer that is no JSON, as a proxy's may be, has no code."""
    data = getattr(error.response, "data", None)
    return data.get("error") if isinstance(data, dict) else None


def _refusal(error: SlackApiError) -> CannotConnectError:
    if (code := _code_of(error)) not in _REFUSALS:
        return CannotConnectError(f"Slack answers with an error ({code or 'no code'}).")
    which = "bot" if error.response.api_url.endswith("auth.test") else "app-level"
    return TokenRefusedError(f"Slack refuses its {which} token ({code}). Give it new tokens.")


def _event_of(request: SocketModeRequest) -> Event | None:
    sent = request.payload
    if request.type == "slash_commands":
        account = ChatAccount("slack", sent["team_id"], sent["user_id"])
        text = html.unescape(_LINK.sub(r"\1", _MENTION.sub(r"<@\1>", sent["text"])))
        return Event(sent["trigger_id"], account, sent["user_name"], sent["channel_id"], text)
    if sent.get("type") != "block_actions":
        return None
    user, message = sent["user"], sent["container"]
    account = ChatAccount("slack", sent["team"]["id"], user["id"])
    pressed = Event(
        sent["trigger_id"],
        account,
        user.get("username", user["id"]),
        message["channel_id"],
        sent["actions"][0]["value"],
        "public",
    )
    return pressed.in_private(message["message_ts"]) if message.get("is_ephemeral") else pressed


async def _answer(responder: Responder, event: Event, address: str) -> None:
    # Only a 429 is tried again. After a time-out, the message may have been posted.
    patient = AsyncRateLimitErrorRetryHandler(_RETRIES)
    hook = AsyncWebhookClient(address, _WAIT_SECONDS, retry_handlers=[patient])
    for message in _messages(event, await responder.answer(event)):
        try:
            status = (await hook.send_dict(message)).status_code
            problem = None if status == 200 else f"HTTP {status}"
        except _UNREACHABLE as error:
            problem = type(error).__name__
        if problem:
            _log.warning("Slack did not take an answer: %s.", problem)


def _messages(event: Event, answer: Answer) -> Iterator[Json]:
    """Yield what to send. The first message of an answer to a question takes the question away."""
    is_question = event.button_in == "private"
    if answer.update:
        yield _message(answer.update) | {"replace_original": True}
    if answer.public:
        # A private message cannot become a public one, so it is deleted and not replaced.
        how = {"replace_original": False, "delete_original": is_question}
        yield _message(answer.public) | {"response_type": "in_channel", **how}
    if answer.private:
        replaces = is_question and not answer.public
        yield _message(answer.private) | {
            "response_type": "ephemeral",
            "replace_original": replaces,
        }


def _message(post: Post) -> Json:
    """Write a post as rich text, in which Slack takes nothing for a mention or for formatting."""
    text = shortened(post.text, _LONGEST_TEXT)
    parts: list[Json] = [{"type": "text", "text": f" {text}" if post.asker else text}]
    if post.asker:
        parts.insert(0, {"type": "user", "user_id": post.asker})
    for user in post.notify:
        parts += [{"type": "text", "text": " "}, {"type": "user", "user_id": user}]
    blocks: list[Json] = [
        {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": parts}]}
    ]
    buttons = [
        {
            "type": "button",
            "action_id": f"button-{at}",
            "text": {"type": "plain_text", "text": _escaped(label, _LONGEST_LABEL), "emoji": False},
            "value": command,
        }
        for at, (label, command) in enumerate(post.buttons)
    ]
    if buttons:
        blocks.append({"type": "actions", "elements": buttons})
    # A notification shows `text`.
    return {
        "text": _escaped(text, _LONGEST_TEXT),
        "mrkdwn": False,
        "unfurl_links": False,
        "blocks": blocks,
    }


def _escaped(text: str, longest: int) -> str:
    return shortened(html.escape(text, quote=False), longest)
