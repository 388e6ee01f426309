"""A teacher and two students in real browsers, behind the HTTPS proxy that the docs show."""

import re
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from audits import violations
from harness import running_server
from playwright.sync_api import expect
from screen import Screen

DOCS = Path(__file__).parents[2] / "docs" / "class.md"
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 800}
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off; {temporary}
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        {location}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def proxy(folder, port, to):
    location = re.search(r"```nginx\n(.*?)```", DOCS.read_text("utf-8"), re.S)[1]
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    text = NGINX.format(port=port, temporary=temporary, location=location.replace("8470", str(to)))
    (folder / "nginx.conf").write_text(text)
    certify = "openssl req -x509 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf"]) as nginx:
        try:
            yield
        finally:
            nginx.kill()


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    """The teacher's. Where nginx is not installed, the class is reached directly."""
    with ExitStack() as stack:
        port, options = free_port(), ["--host", "127.0.0.1"]
        if shutil.which("nginx"):
            public = free_port()
            stack.enter_context(proxy(tmp_path_factory.mktemp("nginx"), public, port))
            options = ["--public-url", f"https://127.0.0.1:{public}/rl/"]
        yield stack.enter_context(running_server("cat", "--class", *options, port=port)).url


@pytest.fixture
def people(browser, link):
    """The teacher, a student at a laptop and one with a phone. They share no cookies."""
    contexts = [
        browser.new_context(viewport=size, ignore_https_errors=True)
        for size in (PROJECTOR, PROJECTOR, PHONE)
    ]
    errors, hall = [], link.partition("teacher/")[0]
    for context in contexts:
        context.on("weberror", lambda event: errors.append(event.error))
    yield [
        Screen(each.new_page(), url) for each, url in zip(contexts, (link, hall, hall), strict=True)
    ]
    for context in contexts:
        context.close()
    assert errors == []


def test_follow_vote_copy_offer_and_return(people):
    teacher, laptop, phone = people
    assert "key" not in teacher.page.url
    teacher.page.click("[name=join]")
    expect(teacher.page.locator(".joining")).to_contain_text("2 students")
    assert teacher.page.locator(".joining img").evaluate("image => image.naturalWidth") > 0
    assert violations(teacher.page, "dialog[open]") == []
    teacher.keys("Escape")

    teacher.type("alpha", 0.5)
    expect(phone.field("alpha")).to_have_value("0.5")
    laptop.keys("PageDown", "ArrowLeft")
    expect(laptop.button("Step")).to_be_hidden()

    teacher.click("Which action?")
    laptop.click("W")
    phone.click("W")
    expect(teacher.page.locator("teacher-poll")).to_contain_text("2 of 2 answered")
    assert violations(teacher.page, "teacher-bar, teacher-poll") + violations(laptop.page) == []
    teacher.click("Follow the vote")
    expect(phone.page.locator("student-poll h2")).to_have_text("Which action in state 1?")
    expect(laptop.steps).to_have_text("1")

    teacher.click("What will Q become?")
    laptop.wait_for("drawn.withheld")
    terms = laptop.page.evaluate("drawn.working.updates[0].terms")
    worked_out = terms["old"] + terms["alpha"] * (terms["target"] - terms["old"])
    for student, answer in (laptop, worked_out), (phone, 7):
        student.page.fill("student-poll input", str(answer))
        student.click("Answer")
    expect(teacher.page.locator("teacher-poll li")).to_have_count(2)
    teacher.keys("PageDown")
    expect(laptop.page.locator("student-poll")).to_contain_text("and so it was")
    expect(phone.page.locator("student-poll")).to_contain_text("You said 7, but it was")
    assert violations(phone.page, "student-poll") == []
    teacher.page.click("[name=poll-dismiss]")

    laptop.click("Take a copy", "Step", "Step")
    laptop.type("alpha", 0.9)
    expect(laptop.steps).to_have_text("4")
    laptop.page.reload()
    expect(laptop.steps).to_have_text("4")
    laptop.click("Offer…")
    laptop.page.fill("[name=note]", "<i>a high α</i>")
    assert violations(laptop.page, "dialog[open]") == []
    laptop.click("Offer it", "Rejoin the class")
    for each in people:
        expect(each.steps).to_have_text("2")
        expect(each.field("alpha")).to_have_value("0.5")

    teacher.click("1 offer")
    expect(teacher.page.locator("#offers b")).to_have_text("<i>a high α</i>")
    assert violations(teacher.page, "#offers") == []
    teacher.click("Show")
    expect(phone.field("alpha")).to_have_value("0.9")
    expect(phone.steps).to_have_text("4")
    teacher.play_flat_out()
    phone.wait_for("drawn.steps > 1e6 && drawn.checks.length > 0")
    teacher.click("Pause")


def test_students_follow_atari_and_vote_on_it(people):
    teacher, laptop, phone = people
    teacher.choose("world", "pretrained:pong")
    teacher.click("Play")
    phone.wait_for("drawn.game?.steps > 5 && drawn.png.length > 0")
    expect(teacher.page.locator("action-values small")).to_contain_text("Click to try one")
    expect(phone.page.locator("action-values small")).to_have_text("Right moves the paddle up.")
    teacher.click("Which action?")
    phone.page.locator("student-poll").get_by_role("button", name="left", exact=True).click()
    teacher.click("Follow the vote")
    laptop.wait_for("drawn.world.actions[drawn.game.action] === 'left'")
    expect(phone.page.locator("student-poll")).to_contain_text("and so it was")
