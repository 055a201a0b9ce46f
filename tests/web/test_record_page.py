"""The log on a phone, after an undo in the middle of it."""

from playwright.sync_api import expect


def test_later_lines_are_restated_and_redo_is_offered_only_while_it_would_work(room):
    table = room.server.table(example="dragons")
    for faces in ("5 4 1", "5 1 1", "4 1 1"):
        table.move("assault", who="Ysolde", dice=3, faces=[faces])
    gm = room.seat(table)
    gm.tab("Log")
    second = gm.page.locator("li.record", has_text="#4 ·")
    expect(second).to_contain_text("44 to 37")
    expect(gm.button("Redo")).to_have_count(0)

    gm.act(gm.button("Undo exchange 2"))
    expect(second).to_contain_text("54 to 47")
    expect(gm.page.locator("li.reversal")).to_contain_text(
        "Without it, Maugrim's physical Energy: 41, not 31."
    )
    gm.tab("Play")
    gm.act(gm.button("Redo"))
    gm.tab("Log")
    expect(second).to_contain_text("44 to 37")
    gm.tab("Play")
    expect(gm.button("Redo")).to_have_count(0)
