"""Stands for a registered command in the sandbox. The supervisor adds the call of `main`."""

import os
import signal
import socket
import sys

INPUT_MAX = 256 << 20


def main(reads_input: int) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    directory, name = os.path.split(sys.argv[0])
    # The client serves one call at a time. With its input at hand, a call waits for no other.
    spool = open(os.memfd_create(name), "r+b")
    while reads_input and spool.write(os.read(0, 65536)):
        if spool.tell() > INPUT_MAX:
            sys.exit(f"{name}: the input exceeds 256 MiB")
    spool.seek(0)
    link = socket.socket(socket.AF_UNIX)
    link.connect(directory + "/.socket")
    words = os.fsencode("\0".join([name, *sys.argv[1:], ""]))
    socket.send_fds(link, [words[:16384]], [spool.fileno(), os.open(".", os.O_PATH)])
    read = link.makefile("rb").read
    while (head := read(4))[:1] == b"o":
        with open(head[1], "wb", closefd=False) as stream:
            stream.write(read(head[2] << 8 | head[3]))
    sys.exit(head[1] if head else 1)
