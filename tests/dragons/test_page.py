from playwright.sync_api import expect

from affray.games.dragons.game import GAME


def energy(person, name):
    return person.board.get_by_role("meter", name=f"{name}: Energy", include_hidden=True)


def test_a_whole_evening_on_the_page(room):
    gm = room.gm("dragons-melee")
    brannoch = room.player(gm, "Ana", "Brannoch")
    quill = room.player(gm, "Ben", "Quill")

    # The first conflict, with a restart between a declaration and its roll.
    expect(quill.form).to_have_count(0)
    gm.button("Assault on Quill").click()
    gm.fill("Describe it, or say it aloud", "She kicks shale in his eyes").real("4 5 6")
    brannoch.sees("She kicks shale in his eyes")
    expect(energy(gm, "Quill")).to_have_attribute("aria-valuenow", "3")
    brannoch.open("assault").pick("Target", "Vashti").settled().act(
        brannoch.button("Real dice", brannoch.dock)
    )
    room.restart()
    gm.open("judge").fill("Action Quality, as Technique", 3).submit()
    expect(brannoch.prompt).to_contain_text("Technique 12 against 11")
    brannoch.check_page().type_dice("3 3 3")
    gm.open("finisher").pick("Target", "Vashti").real("6 6 1").sees("Vashti is defeated")
    brannoch.open("assault").real("6 6 6")
    gm.undo()
    brannoch.open("finisher").real("6 6 6").sees("The party wins")
    expect(gm.board).to_contain_text("The party won")

    # A quick roll from the sheet.
    quill.tab("Table")
    quill.button("Quill: roll Sophia 7").click()
    expect(quill.dock).to_contain_text("Technique 7 against 5")
    quill.check_page().real("1 2 3").sees("Success.")

    # Recovery, an improvised opponent in hiding, a late player and a second conflict.
    gm.open("recover").submit().sees("Quill recovers")
    gm.open("foe").fill("Name", "Sea hag").fill("Each Sphere", 2).form.get_by_label(
        "Hidden from the players"
    ).check()
    gm.submit().open("start").pick("Type", "Social").submit()
    pip = room.player(gm, "Cy")
    pip.open("join").fill("Name", "Pip").fill("Pneuma", 6).submit()
    expect(pip.open("assault").dock).to_contain_text("The target number is hidden.")
    pip.real("6 6 6")
    gm.sees("2 falls to -1 and bounces to 1")
    expect(gm.latest.locator("svg.bounce")).to_be_visible()
    expect(gm.board).to_contain_text("bounced from \u22121")
    gm.check_page()
    brannoch.open("finisher").real("6 1 1").sees("Hidden opponent is defeated")

    pip.tab("Table")
    pip.check_page()
    screen = room.screen(gm).check_page()
    expect(screen.board).to_contain_text("Hidden opponent")
    for person in (pip, screen):
        assert "Sea hag" not in person.page.content()


def test_every_move_has_a_form_that_opens(room):
    gm = room.gm("dragons")
    gm.open("foe").fill("Name", "Twin").fill("Each Sphere", 58).submit()
    gm.open("withdraw").pick("Who", "Maugrim").submit()
    for kind in sorted(GAME.moves, key=lambda kind: bool(kind.stops)):
        if kind.stops and not gm.prompt.count():
            gm.open("assault").act(gm.button("Real dice", gm.dock))
        expect(gm.open(kind.verb).form.locator("h3")).to_contain_text(kind.title)


def test_a_sole_target_that_is_optional_can_be_taken_off_again(room):
    gm = room.gm("dragons").open("alter")
    target = gm.form.get_by_role("group", name="Resisted by").get_by_role("button")
    for pressed in ("true", "false"):
        gm.pick("Resisted by", "Maugrim")
        expect(target).to_have_attribute("aria-pressed", pressed)
