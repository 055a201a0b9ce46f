"""Discord's documented limits, held against everything that the bot sends."""

import re


def _fits(text, most, least=0):
    assert least <= len((text or "").encode("utf-16-le")) // 2 <= most, text


def check(request):
    body = request.json
    if isinstance(body, dict) and request.path.endswith("/callback"):
        body = body.get("data") or {}
    if not isinstance(body, dict):
        return
    assert len(body.get("choices", ())) <= 25
    for choice in body.get("choices", ()):
        _fits(choice["name"], 100, 1)
        _fits(choice["value"], 100, 1)
    if "title" in body:
        _modal(body)
    else:
        _message(body)


def _modal(body):
    _fits(body["title"], 45, 1)
    _fits(body["custom_id"], 100, 1)
    assert 1 <= len(body["components"]) <= 5
    for label in body["components"]:
        _fits(label["label"], 45, 1)
        _fits(label.get("description"), 100)
        _fits(label["component"].get("value"), 4000)


def _message(body):
    _fits(body.get("content"), 2000)
    _fits(body.get("nonce"), 25)
    if body.get("content"):
        mentions = body["allowed_mentions"]
        assert mentions["parse"] == []
        assert sorted(map(str, mentions.get("users", ()))) == sorted(re.findall(r"<@(\d+)>", body["content"]))
    embeds = body.get("embeds") or ()
    _fits("".join(each.get("title", "") + each.get("description", "") for each in embeds), 6000)
    for embed in embeds:
        _fits(embed.get("title"), 256)
        _fits(embed.get("description"), 4096, 0 if embed.get("title") else 1)
    rows = [row["components"] for row in body.get("components") or ()]
    ids = [each["custom_id"] for row in rows for each in row]
    assert len(rows) <= 5 and all(1 <= len(row) <= 5 for row in rows) and len(set(ids)) == len(ids)
    for each in (each for row in rows for each in row):
        _fits(each["custom_id"], 100, 1)
        _fits(each.get("label"), 80)
        _fits(each.get("placeholder"), 150)
        if options := each.get("options"):
            assert each["max_values"] <= len(options) == len({o["value"] for o in options}) <= 25
            assert sum(o["default"] for o in options) <= each["max_values"]
            for option in options:
                _fits(option["label"], 100, 1)
                _fits(option["value"], 100, 1)
                _fits(option.get("description"), 100)
