"""Runs axe-core on a page as it stands, in both themes."""

from pathlib import Path

SOURCE = (Path(__file__).parent / "vendor/axe-core/axe.min.js").read_text()
RUN = """async (options) =>
  (await axe.run({resultTypes: ["violations"], preload: false, ...options})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .flatMap(({id, nodes}) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`))"""
# Only colours differ between the themes.
COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}


def violations(page):
    # After a click, a page can show its text before its styles and scripts have come.
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {SOURCE} }}")
    found = []
    for scheme, options in (("light", {}), ("dark", COLOURS)):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        # The admin fades from one theme's colours to the other's.
        page.evaluate("document.getAnimations().forEach((a) => a instanceof CSSTransition && a.finish())")
        found += [f"{page.url} ({scheme}): {line}" for line in page.evaluate(RUN, options)]
    return found
