"""Slow, obvious versions of the games, written from Seaton's equations."""

import cmath
import math

TAG_FUNCTIONS = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "%": lambda a, b: 1.0 if abs(b) <= 1e-9 else a / b,
    "abs": lambda a: abs(a),
    "min": lambda a, b: a if a <= b else b,
    "max": lambda a, b: a if a >= b else b,
    "if-lte": lambda a, b, c, d: c if a <= b else d,
}
GATES = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "not": lambda a: not a,
    "if": lambda a, b, c: b if a else c,
}


def compare_on_one(candidate, test):
    i = test.index(max(test))
    return float(candidate[i] > test[i])


def greater(a, b):
    return 1.0 if a > b else 0.5 if a == b else 0.0


def greater_than(candidate, test):
    return greater(sum(candidate), sum(test))


def cycler(a, b, top):
    return {(1, top): 1.0, (top, 1): 0.0}.get((a, b), greater(a, b))


def evaluate(tokens, functions, terminals):
    """Evaluate the prefix expression at the front of an iterator."""
    token = next(tokens)
    if token not in functions:
        return terminals[token] if token in terminals else float(token)
    arity = functions[token].__code__.co_argcount
    return functions[token](*[evaluate(tokens, functions, terminals) for _ in range(arity)])


def cycler_number(text):
    bits = [evaluate(iter(output.split()), GATES, {"true": True}) for output in text.split(";")]
    return 1 + int("".join(str(int(bit)) for bit in bits), 2)


def tag_output(text, x, y, it):
    functions = TAG_FUNCTIONS | {"if-it": lambda a, b: a if it else b}
    return evaluate(iter(text.split()), functions, {"x": x, "y": y, "isIt": float(it)})


def steer(tag, player, heading, gap, it, last_gap):
    """Return a heading in radians. `last_gap` is None in the first step of a role."""
    aim = cmath.phase(gap if it else -gap)
    if player == "pure pursuit" or (player == "true proportional" and last_gap is None):
        return aim
    if player == "proportional":
        return heading + 3 * (aim - heading)
    if player == "true proportional":
        return heading + 3 * cmath.phase(gap / last_gap)
    frame = heading if tag.headings == "relative" else 0.0
    seen = gap * cmath.rect(1, -frame)
    output = tag_output(player, seen.real, seen.imag, it)
    revolutions = output / (math.tau if tag.angles == "radians" else 1)
    return frame + (math.tau * math.remainder(revolutions, 1) if abs(revolutions) < 2**50 else 0)


def play_tag(tag, players, start):
    """Return the first player's score and both players' last places, from a track's first step."""
    places = [complex(x, y) for x, y, *_ in start]
    headings = [math.atan2(y, x) for _, _, x, y, _ in start]
    it, score, may_tag, last = int(start[1][4]), 0, True, None
    for _ in range(tag.steps):
        before = places[1] - places[0]
        for side, sign in enumerate([1, -1]):
            headings[side] = math.remainder(
                steer(
                    tag,
                    players[side],
                    headings[side],
                    sign * before,
                    side == it,
                    last and sign * last,
                ),
                math.tau,
            )
            speed = tag.pursuer_speed if side == it else tag.evader_speed
            places[side] += cmath.rect(speed, headings[side])
        score += it
        after = nearest = places[1] - places[0]
        if tag.capture == "path" and after != before:
            nearest = before + min(1, max(0, (before / (before - after)).real)) * (after - before)
        last = before
        if may_tag and abs(nearest) <= tag.radius:
            it, may_tag, last = 1 - it, tag.tag_backs == "at once", None
        if tag.tag_backs == "after parting" and abs(after) > tag.radius:
            may_tag = True
    return score, places
