"""Taking the login out of a database's URL. People paste passwords as they are, with any `@`, `/` or `?` in them."""

import re
from collections.abc import Iterable
from urllib.parse import unquote


def split_login(address: str, options: Iterable[str], then: str = "") -> tuple[str, str, str]:
    """The user, the password and the rest of `address`, which is what follows `://`.

    The login ends at the last `@` that is followed by `then` and comes before any of the URL's `options`.
    """
    password = rf"(?:(?![?&](?:{'|'.join(options)})=).)*"
    login = re.match(rf"([^:/?]*)(?::({password}))?@(?={then})", address, re.DOTALL)
    if not login:
        return "", "", address
    rest = address[login.end() :]
    if re.search("@.*/", login[0]) and "/" not in rest:  # u:p@host/my@db, or the password p@host/my
        raise ValueError("it is unclear where its password ends (write @ as %40)")
    return unquote(login[1]), unquote(login[2] or ""), rest
