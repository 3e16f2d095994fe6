"""The connections to Slack and Discord. Each needs its own extra, and loads only if it is used."""

from importlib import resources


def slack_manifest() -> str:
    """Return the text from which Slack makes the club's app."""
    return resources.files(__name__).joinpath("slack-manifest.json").read_text("utf-8")
