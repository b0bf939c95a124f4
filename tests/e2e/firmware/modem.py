"""The modem that programs/modem.c drives. It dials one loopback port, whatever the name."""

import socket
import ssl
import time

from standin import Endpoint

from .guest import Guest


def serve(guest: Guest, server: Endpoint) -> None:
    """Answer commands until the guest prints something else."""
    context = ssl.create_default_context(cafile=server.ca_file)
    with socket.socket() as link:
        while command := guest.read(rb"AT\+(\w+)=?([^\r]*)\r\n|(?=[^A])")[0]:
            name, _, argument = command.decode().strip().partition("=")
            number, data = 1, b""
            if name == "AT+TIME":
                number = int(time.time())
            elif name == "AT+OPEN":
                link.connect(("127.0.0.1", server.port))
                tls = context.wrap_socket(link, server_hostname=argument.split(",")[0])
            elif name == "AT+SEND":
                number = tls.send(guest.read(b".{%d}" % int(argument))[0])
            elif name == "AT+READ":
                data = tls.recv(int(argument))
                number = len(data) or -1
            guest.type(b"%d\n" % number + data)
    tls.close()
