from playwright.sync_api import expect


def test_a_whole_evening_on_the_page(room):
    gm = room.gm("donjons")
    maud = room.player(gm, "Ana", "Sergeant Maud")
    tobit = room.player(gm, "Ben", "Rifleman Tobit")

    # A quick roll from the sheet, with real dice. The Misfortune's story goes to the Judge.
    maud.tab("Table")
    maud.button("Sergeant Maud: roll Saavy 3").click()
    expect(maud.dock).to_contain_text("3d6 at Challenge Level 1: exact odds")
    maud.check_page().real("5 1 3")
    expect(gm.board.locator("td.lit")).to_have_text("PS")
    expect(tobit.sees("Saavy").page.locator(".prompt")).to_have_count(0)
    gm.check_page().write("The map is upside down")
    tobit.sees("Misfortune: The map is upside down")

    # The first list, with a restart in the middle of a Trade's reroll.
    maud.open("next").real("6 5 2 2 3 4")
    tobit.open("next").real("2 3 4 6")
    room.restart()
    tobit.check_page().answer("Real dice").type_dice("5 5")
    tobit.open("next").real("2 2 2 2 2 2").sees("The party falls short")
    gm.undo()
    tobit.open("next").real("6 6 2 3 4 4")
    maud.sees("The party is through: 3 of 3 passed.")

    # A night's rest, an improvised opponent, a late player and a second list.
    maud.open("edit").fill("Standing Disadvantages", "").submit()
    expect(gm.board).not_to_contain_text("Bad knee")
    gm.open("join").fill("Name", "A hussar").form.get_by_label("The Judge plays this one").check()
    gm.submit().open("task").pick("Who", "A hussar").real("2 3 4").sees("Failure")
    wren = room.player(gm, "Cy")
    wren.open("join").fill("Name", "Drummer Wren").fill("Dexterity", 4).submit()
    gm.open("plan").pick("Who", "Drummer Wren").fill("The deed", "Slip past the pickets").submit()
    wren.open("next").real("5 2 3 4")
    gm.sees("The party is through: 1 of 1 passed.")

    maud.tab("Table")
    maud.check_page()
    screen = room.screen(gm).check_page()
    expect(screen.board).to_contain_text("Slip past the pickets")
    expect(screen.form).to_have_count(0)
