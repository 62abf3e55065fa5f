"""Seeded damage to JSON: mostly almost right, since that is what gets past the first check."""

import json

AWKWARD = [
    *[None, True, False, 0, 1, 2, 3, -1, 63, 64, 2**31, 2**53, 2**64, 10**400, 1.0, 0.5, 1e308, -0.0],
    *["", " ", "Ah", "ah", "10♥", "2c", "Zz", "\0", "a\nb", "\u202e", "\ud800", "🂡", "%s{}", "{a}:b*", "x" * 65],
    *["hello", "ping", "join", "place", "arrange", "declare", "surrender", "time_out", "abandon", "extend_clock"],
    *[[], {}, [[]], [None], ["Ah"] * 3, ["Ah"] * 13, ["Ah"] * 5000, {"type": "join"}],
]
FIELDS = ["type", "id", "hand", "seat", "row", "card", "front", "entropy", "level", "token", "after", "mark", "", "\0"]


def mutated(random, plain):
    """`plain` with one value, at any depth, replaced, removed or added."""
    if not (isinstance(plain, dict | list) and plain) or random.random() < 0.05:
        return random.choice(AWKWARD)
    copy = plain.copy()
    key = random.choice(list(copy)) if isinstance(copy, dict) else random.randrange(len(copy))
    luck = random.random()
    if luck < 0.7:
        copy[key] = mutated(random, copy[key])
    elif luck < 0.85:
        del copy[key]
    elif isinstance(copy, dict):
        copy[random.choice(FIELDS)] = random.choice(AWKWARD)
    else:
        copy.append(random.choice(copy))
    return copy


def damaged(random, plain):
    """The bytes of `plain`, damaged as JSON or as text."""
    text, luck = json.dumps(plain).encode(), random.random()
    place = random.randrange(len(text))
    if luck < 0.8:
        return json.dumps(mutated(random, plain)).encode()
    if luck < 0.85:
        return text[:place]
    if luck < 0.92:
        return text[:place] + random.randbytes(random.randint(1, 3)) + text[place + 1 :]
    if luck < 0.96:
        depth = random.choice([50, 2000, 20_000])
        return b'{"' + random.choice(FIELDS[:-1]).encode() + b'":' + b"[" * depth + b"]" * depth + b"," + text[1:]
    return random.choice([b"", b"NaN", text * 2, b"\xef\xbb\xbf" + text, b" " * 70_000 + text])
