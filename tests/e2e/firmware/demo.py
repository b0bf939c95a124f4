"""Boot an image against the stand-in, and show its console."""

import argparse
import sys
from contextlib import closing

from standin import Standin

from .guest import BOARDS, Guest
from .services import HOST


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("board", choices=BOARDS)
    parser.add_argument("image")
    arguments = parser.parse_args()
    with Standin() as standin:
        server = standin.listen(standin.pki.leaf(host=HOST))
        with closing(Guest(arguments.board, arguments.image, server, standin.account)) as guest:
            line = ""
            while not line.startswith("stopped:"):
                print(line := guest.line(), flush=True)
        for request in standin.requests:
            print(f"the stand-in answered {request.method} {request.path} with {request.status}")
    return 0 if line.startswith("stopped: status 0,") else 1


if __name__ == "__main__":
    sys.exit(main())
