"""A mob's size. What a success takes from it is `Rulings.dice_left`."""

MOB_SIZES = {"handful": 3, "room": 4, "crowd": 5, "small army": 6}
