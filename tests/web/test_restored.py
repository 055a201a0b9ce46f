from playwright.sync_api import expect


def test_once_a_deleted_table_is_restored_the_invitation_returns_a_player_to_her_seat(room):
    gm = room.server.table(example="donjons")
    ana, table = gm.invite("Ana", "Sergeant Maud"), gm.view["table"]["id"]
    invitation, seat = gm.get("/table/links")["invite"]["url"], f"{room.server.url}/table#{ana.token}"
    phone = room.person(seat).seated()
    room.server.host.call("DELETE", f"/tables/{table}")
    expect(phone.page.get_by_text("This link opens no table")).to_be_visible()
    room.server.host.post(f"/tables/{table}/restore")
    phone.page.goto(invitation)
    expect(phone.page).to_have_url(seat)
