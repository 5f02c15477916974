"""The explorer's API, and its pages in a real browser."""

import shutil
import subprocess

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright
from support import BIN, HAUS, HOUSE, free_port, is_listening, unavailable, wait_for

from bridgegraph import Resolver
from resolver.web import views
from resolver.web.app import create_app

MARKUP = "</script><img src=x onerror=document.title='ran'>"


@pytest.fixture
def client(db):
    client = TestClient(create_app(db), base_url="http://localhost")
    for id_, text in (("a/1", HOUSE), ("b", HAUS), ("c", "Nothing is linked here.")):
        assert client.post("/api/resolve", json={"id": id_, "text": text, "store": True}).is_success
    return client


def test_documents_are_searched_paged_and_drawn(client):
    page = client.get("/api/documents", params={"offset": 1, "limit": 1}).json()
    assert (page["total"], [d["id"] for d in page["documents"]]) == (3, ["b"])
    assert client.get("/api/documents", params={"search": "ROOF"}).json()["total"] == 1
    fresh = client.post("/api/resolve", json={"id": "a/1", "text": HOUSE}).json()
    assert client.get("/api/document", params={"id": "a/1"}).json() == fresh
    assert client.get("/api/document", params={"id": "z"}).status_code == 404
    graph = client.get("/api/document/graph", params={"id": "b"}).json()
    assert [node["caption"] for node in graph["nodes"]] == ["Der Keller", "ein Haus"]
    graph = client.get("/api/lemma/graph", params={"word": "Roofs"}).json()
    assert {node["caption"] for node in graph["nodes"]} >= {"shed", "building_part", "a house"}
    assert "/api/query" in client.get("/openapi.json").json()["paths"]


def test_a_taken_name_is_replaced_only_on_request(client):
    body = {"id": "b", "text": HOUSE, "store": True}
    refused = client.post("/api/resolve", json=body | {"replace": False})
    assert (refused.status_code, "Wir mieteten" in refused.json()["detail"]) == (409, True)
    assert client.get("/api/document", params={"id": "b"}).json()["text"] == HAUS
    assert client.post("/api/resolve", json=body | {"replace": True}).is_success
    assert client.get("/api/document", params={"id": "b"}).json()["text"] == HOUSE


def test_cypher_from_the_page_is_bounded(client, monkeypatch, tmp_path):
    def ask(cypher):
        return client.post("/api/query", json={"cypher": cypher})

    many = ask("UNWIND range(1, 5000) AS n RETURN n").json()
    assert (len(many["rows"]), many["truncated"]) == (views.MAX_ROWS, True)
    assert ask("links").json()["rows"][0]["anaphor"] == "The roof"
    assert ask(f"COPY (MATCH (n:Lemma) RETURN n.id) TO '{tmp_path}/x.csv'").status_code == 400
    assert not (tmp_path / "x.csv").exists()
    monkeypatch.setattr(views, "SECONDS", 0.5)
    endless = "MATCH " + ", ".join(f"(n{i}:Lemma)" for i in range(9))
    endless += " WHERE " + " + ".join(f"n{i}.id" for i in range(9)) + " = 'x' RETURN count(*)"
    assert "ran out of" in ask(endless).json()["detail"]
    assert ask("RETURN 1 AS x").json()["rows"] == [{"x": 1}]


def test_an_edited_rule_shows_what_it_loses(client):
    rules = client.get("/api/info").json()["rules"]
    rule = next(r for r in rules if (r["name"], r["language"]) == ("building_part", "en"))
    body = {
        "name": "building_part",
        "language": "en",
        "cypher": rule["text"].replace("window = 2", "window = 0"),
    }
    change = client.post("/api/rules/preview", json=body).json()
    assert (change["gained"], change["lost"]) == (
        [],
        [{"document": "a/1", "anaphor": "The roof", "antecedent": "a house"}],
    )
    assert client.post(
        "/api/rules/preview", json=body | {"name": "new", "cypher": rule["text"]}
    ).json()["gained"]
    assert client.post("/api/rules/preview", json=body | {"cypher": "MATCH ("}).status_code == 400


def test_other_hosts_other_origins_and_large_bodies_are_refused(embedded, cli):
    client = TestClient(create_app(embedded), base_url="http://localhost:1")
    for headers, status in (
        ({"Origin": "http://localhost:1"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
    ):
        assert client.get("/api/info", headers=headers).status_code == status
    for content in (b" " * (3 << 20), iter([b" " * (3 << 20)])):
        assert client.post("/api/resolve", content=content).status_code == 413
    guarded = TestClient(create_app(embedded, "a long secret"), base_url="http://example.org")
    assert guarded.get("/api/info").status_code == 401
    assert guarded.get("/api/info", headers={"Authorization": "Bearer a long secret"}).is_success
    assert "needs a token" in cli("resolve", "serve", "--host", "0.0.0.0", "--db", embedded)[2]


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        unavailable("the pages are tested in Chromium, which is not on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        failures = []
        page.on("pageerror", lambda error: failures.append(error))
        expect.set_options(timeout=60_000)
        yield page
        assert failures == []


def test_the_html_file_works_by_keyboard_and_keeps_markup_as_text(page, embedded, tmp_path):
    text = f"😀 {MARKUP}\n\n{HOUSE} The guests waited outside. Some fell asleep."
    with Resolver(embedded) as resolver:
        found = resolver.resolve(text, id=MARKUP)
    (tmp_path / "page.html").write_text(found.to_html(), "utf-8")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator(".text").text_content() == text
    assert (page.locator("img").count(), page.locator(".arc").count()) == (0, 2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for _ in range(4):  # past the slider and two rules
        page.keyboard.press("Tab")
    assert page.locator(":focus").text_content() == "roof"
    expect(page.locator(".evidence")).to_contain_text("connectivity")
    page.get_by_label("set_member").uncheck()
    assert page.locator(".arc").count() == 1
    page.get_by_label("Confidence from").fill("0.9")
    assert page.locator(".arc").count() == 0
    page.set_content(found._repr_html_())
    expect(page.frame_locator("iframe").locator(".arc")).to_have_count(2)


def test_the_explorer_from_text_to_rule(page, embedded, cli):
    port = free_port()
    server = subprocess.Popen([BIN / "resolve", "serve", "--port", str(port), "--db", embedded])
    try:
        wait_for(lambda: is_listening(port), "the explorer")
        assert httpx.get(f"http://127.0.0.1:{port}/", trust_env=False, timeout=60).is_success
        page.goto(f"http://127.0.0.1:{port}/")
        expect(page.get_by_label("System")).to_have_value("rules")
        page.get_by_label("Text", exact=True).fill(HOUSE)
        page.get_by_label("Store as").fill(MARKUP)
        page.get_by_role("button", name="Resolve").click()
        expect(page.locator(".arc")).to_have_count(1)
        assert "Documents: 1" in cli("kg", "status", "--db", embedded)[1]  # while it serves
        page.get_by_label("Text", exact=True).fill(f"{HOUSE} The guests waited. Some slept.")
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="Resolve").click()
        expect(page.get_by_role("alert")).to_contain_text("Nothing was stored")
        page.get_by_label("Text", exact=True).fill(f"{HOUSE} We left.")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Resolve").click()
        expect(page.locator("#page-resolve .text")).to_contain_text("We left.")
        page.get_by_role("link", name="Documents").click()
        page.get_by_role("link", name=MARKUP).click()
        expect(page.locator("#page-document h2")).to_contain_text(MARKUP)
        page.get_by_role("link", name="Lemmas").click()
        expect(page.locator("#page-lemma .network")).to_contain_text("shed")
        page.get_by_role("link", name="Cypher").click()
        page.get_by_label("Show as").select_option("graph")
        expect(page.locator("#page-cypher circle")).to_have_count(2)
        page.get_by_role("link", name="Rules").click()
        page.locator("select[name=rule]").select_option("en: building_part")
        editor = page.get_by_label("The rule")
        editor.fill(editor.input_value().replace("window = 2", "window = 0"))
        expect(page.locator("#page-rules .result")).to_contain_text("Lost: 1")
        assert page.locator("img").count() == 0
    finally:
        server.terminate()
        server.wait()
