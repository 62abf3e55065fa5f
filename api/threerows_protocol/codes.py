"""How each refusal travels."""

from threerows_domain.refusal import Code

STATUSES: dict[Code, int] = {
    "bad_request": 400,
    "bad_card": 400,
    "unauthorized": 401,
    "not_seated": 403,
    "not_host": 403,
    "not_moderator": 403,
    "registration_closed": 403,
    "not_found": 404,
    "not_your_turn": 409,
    "wrong_card": 409,
    "row_full": 409,
    "foul": 409,
    "already_set": 409,
    "not_offered": 409,
    "no_natural": 409,
    "seat_taken": 409,
    "table_full": 409,
    "already_seated": 409,
    "wrong_status": 409,
    "id_reused": 409,
    "damaged": 410,
    "too_large": 413,
    "rate_limited": 429,
    "unavailable": 503,
}

RETRYABLE: frozenset[Code] = frozenset({"rate_limited", "unavailable"})
