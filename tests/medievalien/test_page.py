from playwright.sync_api import expect


def test_a_whole_evening_on_the_page(room):
    gm = room.gm("medievalien-hunt")
    aymer = room.player(gm, "Ana", "Sir Aymer")
    pike = room.player(gm, "Ben", "Pike")

    # A quick roll from the sheet. A friend assists, and the GM invokes the Season while the pool forms.
    aymer.tab("Table")
    aymer.check_page().button("Sir Aymer: roll Vigor 3 of 3").click()
    aymer.button("Ask for help").click()
    pike.button("Pike +1d6", pike.draft_of("Sir Aymer")).click()
    expect(aymer.dock).to_contain_text("4d6: exact odds")
    gm.button("#LongRains -1d6", gm.draft_of("Sir Aymer")).click()
    expect(aymer.dock).to_contain_text("3d6: exact odds")
    aymer.real("5 2 1").answer("Success at a Cost").check_page().answer("Wits")
    gm.write("Soaked through")
    expect(pike.board).to_contain_text("#SoakedThrough")

    # The first Clue, with a restart while the GM is choosing it. The prepared ones stay secret.
    pike.open("next").form.get_by_label("Ask to Discover a Clue").check()
    pike.submit()
    gm.answer("Accept")
    pike.type_dice("6 6 2 1").answer("Reroll it").type_dice("4")
    room.restart()
    assert "Salt" not in pike.page.content()
    gm.check_page().answer("Salt makes it let go.")
    expect(aymer.board.locator(".liber")).to_contain_text("Salt makes it let go.")
    assert "bait" not in aymer.page.content()

    # An improvised opponent, out of the Longbow's way in the far Zone, and an undo.
    gm.open("foe").fill("Name", "Hollow miller").submit().open("combat").submit()
    pike.open("attack").real("1 2 3").sees("Failure")
    gm.undo()
    pike.open("attack").real("6 6 3").sees("The knights win.")

    # A late player, and Lulls until the last Seal breaks.
    hawise = room.player(gm, "Cy")
    hawise.open("join").fill("Name", "Dame Joan").submit()
    gm.open("remove").pick("Who", "Sister Hawise").submit()
    for _ in range(5):
        gm.open("lull").submit()
    expect(pike.board).not_to_contain_text("#SoakedThrough")
    expect(gm.board.get_by_role("img", name="0 of 5 Seals unbroken")).to_be_visible()

    # The Surprise Attack, and the Showdown's last Hit.
    gm.open("ambush").submit()
    for player, faces in ((aymer, "6 6 6 6"), (pike, "6 6 6 6"), (hawise, "6 6 6 6")):
        player.open("defend").real(faces)
    gm.open("overrule").form.get_by_label("Which number").select_option("The Lantern hits")
    gm.settled().form.get_by_role("textbox").first.fill("7")
    gm.submit()
    screen = room.screen(gm).check_page()
    expect(screen.board).to_contain_text("7 of 8 Hits")
    assert "Root and Drown" not in screen.page.content()
    aymer.open("attack").real("6 6 6")
    pike.sees("The Lantern is brought down.")
