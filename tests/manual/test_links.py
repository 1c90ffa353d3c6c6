import re

from harness.paths import ROOT


def test_the_links_of_the_manual_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*/*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(
            r"\]\((?!\w+:)([^)#]+)", re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
        )
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(pages[1:]) <= set(links)


def test_each_anchor_is_a_heading():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = [
        (page.parent / file if file else page, anchor)
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*/*.md")]
        for file, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(page.name, anchor) for page, anchor in links if anchor not in anchors(page)] == []
