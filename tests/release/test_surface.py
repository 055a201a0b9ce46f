from tests.release.surface import pinned, surface


def test_nothing_released_has_gone_and_nothing_new_is_an_accident():
    now, released = surface(), pinned()
    assert sorted(released - now) == [], "Programs written against a release lean on these."
    assert sorted(now - released) == [], "If these are meant, run: python -m tests.release.surface"
