"""`python with_redis.py COMMAND…`: run a peer with the socket of a Redis that is set up as the server's own is."""

import subprocess
import sys
from pathlib import Path

from threerows_services.redis.own import own_redis
from threerows_services.redis.url import read_url

if __name__ == "__main__":
    with own_redis(Path("data").absolute(), print) as url:
        ((socket, _),) = read_url(url).addresses
        sys.exit(subprocess.run([*sys.argv[1:], socket]).returncode)
