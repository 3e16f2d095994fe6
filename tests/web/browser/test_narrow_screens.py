"""Real Chromium at 320 pixels, with usual and with doubled text."""

from ladder import Club
from tests.web.browser.tapping import needs_browser
from tests.web.serving import served

pytestmark = needs_browser

NAMES = [
    "Liechtenstein",
    "Íñigo Etxeberria",
    "Saint Vincent and the Grenadines",
    "Ann Lloyd-Webber",
]
PAGES = [
    "/?by=rating",
    "/?by=points&as_of=2099-01-01",
    "/?since=2020-01-01",
    "/players",
    "/player?name=Liechtenstein",
    "/player?name=Liechtenstein&vs=Íñigo Etxeberria",
    "/matches?player=Liechtenstein",
    "/matches/1",
    "/predict?a=Liechtenstein&b=Íñigo Etxeberria",
    "/what-if?k=16",
    "/competition?name=challenge",
    "/competition?name=boxes",
    "/competition?name=round-robin",
    "/competition?name=knockout",
    "/competition/fixtures?name=round-robin",
    "/embed",
]
# A bracket and a box's results are pictures, and may scroll sideways.
FAULTS = """() => {
  const faults = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (node.parentElement.closest(".hidden, .skip, option")) continue;
    for (const word of node.data.matchAll(/[\\p{L}\\p{N}]+/gu)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const boxes = [...range.getClientRects()];
      if (new Set(boxes.map((box) => box.top)).size > 1) faults.push(`broken: ${word[0]}`);
      const isOut = boxes.some((box) => box.left < 0 || box.right > 320);
      const mayScroll = node.parentElement.closest(".bracket, .against");
      if (isOut && !mayScroll) faults.push(`cut off: ${word[0]}`);
    }
  }
  const fixed = "html, .flush:not(:has(.grid)), .sections, .sections a";
  for (const box of document.querySelectorAll(fixed))
    if (box.scrollWidth > Math.min(320, box.clientWidth + 1)) faults.push(`wide: ${box.className}`);
  const bar = document.querySelector(".sections")?.offsetHeight ?? 0;
  if (bar > parseFloat(getComputedStyle(document.body).paddingBottom)) faults.push("tall bar");
  return faults;
}"""


def test_no_word_is_broken_nothing_overflows_and_whole_rows_can_be_tapped(new_phone):
    club = Club.create("ladder.db")
    club.add_players(*NAMES)
    for other in NAMES[1:] * 2:
        club.record(NAMES[0], other, score="11-9")
    for kind in ("challenge", "boxes", "round-robin", "knockout"):
        club.add_competition(kind, *NAMES, kind=kind)
    with served() as address, new_phone(base_url=address) as page:
        faults = {}
        page.set_viewport_size({"width": 320, "height": 640})
        page.goto(club.issue_links(NAMES[0], organiser=True, address=address).rows[0].link)
        page.get_by_text("Signed in as").wait_for()
        for path in PAGES:
            assert page.goto(path).ok, path
            for size in ("100%", "200%"):
                page.evaluate("size => document.documentElement.style.fontSize = size", size)
                if found := page.evaluate(FAULTS):
                    faults[path, size] = set(found)
        assert not faults, str(faults)

        page.goto("/organise/do/apply_replay")
        page.locator("[name=k]").fill("16")
        page.get_by_role("button", name="Continue").tap()
        page.get_by_role("columnheader", name="Change").wait_for()
        assert not page.evaluate(FAULTS)

        page.goto("/?by=rating")
        page.get_by_role("row").filter(has_text=NAMES[1]).tap(position={"x": 280, "y": 10})
        page.get_by_role("heading", name=NAMES[1]).wait_for()
