"""What axe-core finds that is serious, in light and in dark."""

from axe_playwright_python.base import AXE_SCRIPT

# Only colours differ between the themes, so the second needs only that rule.
AUDIT = """async ([part, again]) => {
  const rules = again ? { runOnly: ["color-contrast"] } : {};
  const options = { resultTypes: ["violations"], preload: false, ...rules };
  const { violations } = await axe.run(part, options);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.target} ${it.any[0]?.message}`));
}"""
SWITCH_THEME = "document.querySelector('[name=theme]').click()"


def violations(page, part="html"):
    """`part` leaves out what an earlier screen had too."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    first = page.evaluate(AUDIT, [part, False])
    page.evaluate(SWITCH_THEME)
    return first + page.evaluate(AUDIT, [part, True])
