"""Tables store one entry for all the arrangements that are images of each other."""

from collections.abc import Sequence

# A symmetry of a table: a sign, and for each digit of an index, from the lowest, what each of its
# values adds to the index of the image.
Fold = tuple[int, tuple[tuple[int, ...], ...]]


def entry_numbers(folds: Sequence[Fold]) -> list[int]:
    """Each arrangement's stored entry, from 1: negative if it counts against, 0 if it is nil."""
    images = []
    for sign, digits in folds:
        image = [0]
        for shares in digits:
            image = [share + lower for share in shares for lower in image]
        images.append((sign, image))
    numbers, is_known, stored = [0] * len(image), [False] * len(image), 0
    for index in range(len(numbers)):
        if not is_known[index]:
            is_own_opposite = any(sign < 0 and image[index] == index for sign, image in images)
            stored += not is_own_opposite
            for sign, image in images:
                is_known[image[index]] = True
                numbers[image[index]] = 0 if is_own_opposite else sign * stored
    return numbers


def by_number(table: Sequence[int]) -> list[int]:
    """A stored table as a list that entry numbers index, negative ones from its end."""
    return [0, *table, *(-entry for entry in reversed(table))]
