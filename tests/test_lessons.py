from ui.lessons.l2_loss import _race


def test_cross_entropy_wins_the_race():
    assert _race()[1] == [28, 664]
