"""Every page, route and command, as it is asked of an old club.

A star marks one whose answer grows with the club, or that goes through all its matches. A name in
braces is one of those that `bring_up_to_today` returns. Actions are dry runs.
"""

import shlex
from functools import cache

PATHS = """
/
/?by=points
* /?label=Court 1
* /?since=2000-01-01
* /table.csv
/players
/players?q=Spare
/player?name=Player 1
/matches
/matches?player=Player 1
/matches?competition={last_boxes}
* /matches.csv
/matches/{match}
/matches/{match}/edit
/predict
/predict?a=Player 1&b=Player 2
* /what-if?k=16
/downloads
* /downloads/history.csv
/ladder?name=Ladder
* /ladder/history?name=Ladder&player=Player 1
/challenges/1
/challenges/{challenge}
/competitions
/competition?name=Boxes
/competition?name={last_boxes}
/competition?name=Cup 1
* /competition?name=Squads 1
/competition?name=Swiss
/competition?name=Evening
/competition/fixtures?name=Boxes
* /competition/table.csv?name=Boxes
* /competition/fixtures.csv?name=Boxes
/competition/pairings?name=Swiss
/competition/wall-chart?name=Swiss
* /competition/averages?name=Squads 1
* /competition/rubbers.csv?name=Squads 1
/card?fixture={card}
* /fixtures.ics
/fixtures.ics?player=Player 1
/calendar/{calendar}.ics
/embed
/embed/code
/sign-in
/me
/me/data.json
/arrange?fixture={fixture}
/enter
/enter?fixture={fixture}
/audit
/health
/manifest.json
/organise
/organise/boards?competition=Swiss
/organise/report.trf?competition=Swiss
/organise/chat
/organise/competitions
/organise/competition?name=Boxes
/organise/competition?name=Ladder
/organise/competition?name=Draft
/organise/do/rename_player?old=Player 1
* /organise/do/swap_entrants?competition=Boxes
/organise/import
/organise/labels
/organise/league
/organise/links
/organise/mail-sender
/organise/matches
/organise/members
* /organise/members.csv
/organise/member?name=Player 1
/organise/night
/organise/night?competition=Boxes
/organise/notifications
/organise/poster
/organise/restore
/organise/safety
* /organise/squads
* /organise/tune
/api/audit?last=20
* /api/averages?competition=Squads 1
* /api/backup
/api/boards?competition=Swiss
/api/bots
* /api/challenges
/api/challenges/{challenge}
/api/channels
/api/competitions
* /api/contacts
/api/draft?competition=Draft
/api/failed-mail
/api/fixtures?player=Player 1
/api/fixtures/{fixture}
/api/fixtures/{card}/card
/api/history?player=Player 1&last=20
/api/labels
/api/leagues
/api/matches?last=20
/api/matches/{match}
/api/newcomers
/api/odds?sport=squash&a=0.6&b=0.5
/api/openapi.json
* /api/overview?competition=Boxes
/api/overview?competition=Boxes&group=1
* /api/players
/api/positions?top=20
* /api/position-history?player=Player 1
/api/predict?a=Player 1&b=Player 2
/api/proposals?competition=Boxes
* /api/replay?k=16
* /api/rubbers?competition=Squads 1
/api/rules
/api/scorelines?a=Player 1&b=Player 2
/api/seasons
* /api/squads
/api/standings?top=20
/api/standings?by=points&top=20
/api/table?competition=Boxes&group=1
/api/targets?player=Player 1
* /api/tune
* /api/verify
/api/waiting
/api/wall-chart?competition=Swiss
"""

COMMANDS = """
record '{side}' '{rival}' --score 3-1
record 'Spare 1' 'Spare 2'
match list --since yesterday
match show {match}
match edit {match} --note Replayed
match void {match}
match restore {void}
match confirm {waiting}
label list
label rename 'Court 1' Centre
* label merge 'Court 1' 'Court 2'
label set 'Court 1' --lowest-wins
standings --top 20
standings --by points --top 20
standings --in Boxes --group 1
history 'Player 1'
player add Newcomer
player import {players_file}
* player list
player show 'Player 1'
player edit 'Player 1' --venue Hall
player rename 'Player 1' Renamed
player merge 'Spare 2' 'Player 1'
player retire 'Player 1'
player reinstate Retired
player adjust 'Player 1' --by 10
* player forget 'Player 1'
player link 'Player 1'
player invite
player waiting
player admit {newcomer}
player decline {newcomer}
import {results_file}
* export matches -o {folder}/matches.csv
* replay --k 16
rules show
rules set --k 24
rules edit 3 --k 28
rules void 3
league add Another
league list
league set --min-games 3
league remove Spare
season start Next --on tomorrow
season list
season edit 'This year' --name Now
season void 'This year'
competition add New 'Player 1' 'Player 2' 'Player 3' --kind round-robin
* competition next Boxes Later
competition redraw Draft
competition publish Draft
competition list
* competition show Boxes
competition set Boxes --win-points 3
competition close Boxes
competition void Evening
competition join Boxes 'Spare 1' --to 1
competition withdraw Boxes 'Player 1'
competition move Draft 'Player 9' --to 1
competition swap Draft 'Player 9' 'Player 10'
competition replace Boxes 'Player 2' 'Spare 1'
competition reschedule Squads 2 --on tomorrow
competition deduct Boxes 'Player 1' 1
competition away Ladder '{fourth}' --until tomorrow
competition pair Draft 'Player 9' 'Player 10'
competition unpair Swiss
competition bye Swiss 'Player 9' --round 3
competition results Swiss 1=1-0
competition pairings Swiss
competition wall-chart Swiss
* competition averages 'Squads 1'
fixture list 'Player 1'
fixture score {fixture} 3-1
fixture card {card}
fixture confirm {card}
fixture proposals --in Boxes
fixture edit {fixture} --on tomorrow
fixture award {fixture} '{side}'
fixture reopen {awarded}
challenge issue '{fourth}' '{third}'
challenge accept {challenge}
challenge decline {challenge}
challenge cancel {challenge}
challenge award {challenge} '{defender}'
challenge list
challenge targets '{fourth}'
squad add New 'Spare 1'
squad edit 'Squad 1' --captain 'Player 2'
squad join 'Squad 1' 'Spare 1'
squad leave 'Squad 1' 'Player 3'
* squad list
squad show 'Squad 1'
audit --match {match}
undo {entry}
* verify
* backup {folder}/backup.db
notify add json://127.0.0.1:{port}
notify mail mailto://127.0.0.1:{port}?from=club@example.org
* notify write Hello 'The courts are open.'
notify list
notify remove 1
notify test 1
notify send
upkeep --no-backups
chat list
chat try 'Player 1' table
predict 'Player 1' 'Player 2'
* simulate --in Boxes
suggest 'Player 1'
teams 'Player 1' 'Player 2' 'Player 3' 'Player 4'
seed 'Player 1' 'Player 2' 'Player 3' 'Player 4'
* tune
* stats
"""

NOT_TIMED = {
    # These read no club, or only replace it.
    *("init", "demo", "calc", "odds", "chat manifest", "restore", "/static/<path:filename>"),
    # These are timed elsewhere in the benchmark.
    *("serve", "host", "publish", "chat run"),
    # This only leads to the form for a card or a result.
    "/fixtures/<int:fixture_id>/result",
    # These need a bot.
    *("chat add", "chat channel", "chat remove", "chat code"),
    # These show what has just been sent, or look up one key.
    *("/enter/sent", "/organise/links/new", "/organise/import/<key>", "/organise/restore/<key>"),
    *("/sign-in/by-mail", "/confirm-address", "/stop/<key>", "/join", "/join/<key>"),
}


def lines(table):
    """Return each line of a table, and whether it grows with the club."""
    return {line.removeprefix("* "): line[0] == "*" for line in table.strip().splitlines()}


def command_words(line, subjects):
    """Return a command's arguments."""
    words = shlex.split(line.format(**subjects))
    is_action = any(" ".join(["ladder", *words[:size]]) in _actions() for size in (1, 2))
    return [*words, *["--dry-run"] * is_action, "--db", subjects["db"]]


@cache
def _actions():
    from tests.command_reference import commands

    every = {path for path, own in commands() if any(it.name == "dry_run" for it in own.params)}
    return every - {f"ladder {report}" for report in ("replay", "tune", "verify", "backup")}
