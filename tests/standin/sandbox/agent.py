"""A sandbox's first process: starts the others, and ends them all when its input closes.

Standard input is a packet socket. Each packet carries descriptors: a channel, a file holding
the marshalled (argv, env, cwd), and the pipes for stdout and stderr. With no pipes the command
gets a terminal, whose master comes back on the channel. The exit code follows on the channel,
and a packet sent the other way kills the command's process group.

It starts once for every job, so it imports as little as it can.
"""

import marshal
import os
import select
import signal
import socket

PR_SET_CHILD_SUBREAPER = 36


def become(request: int, outputs: list[int], terminal: int | None) -> None:
    """Turn the forked child into the command."""
    try:
        if terminal is None:
            os.setsid()
            for target, source in enumerate([os.open(os.devnull, os.O_RDONLY), *outputs]):
                os.dup2(source, target)
        else:
            os.login_tty(terminal)
        argv, env, cwd = marshal.loads(os.pread(request, os.fstat(request).st_size, 0))
        os.closerange(3, 1024)
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGPIPE,
                       signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.chdir(cwd)
        os.execve(argv[0], argv, env)
    except OSError as error:
        os.write(2, f"cannot start the command: {error}\n".encode())
    finally:
        os._exit(126)


def tell(channel: socket.socket, message: bytes, descriptors: list[int]) -> None:
    try:
        socket.send_fds(channel, [message], descriptors)
    except OSError:
        pass  # nobody is waiting any more


def start(channel: socket.socket, request: int, outputs: list[int]) -> int:
    pair = [] if outputs else list(os.openpty())
    pid = os.fork()
    if pid == 0:
        become(request, outputs, pair[1] if pair else None)
    if pair:
        tell(channel, b"terminal", pair[:1])
    for descriptor in (request, *outputs, *pair):
        os.close(descriptor)
    return pid


def kill(pid: int) -> None:
    for target in (-pid, pid):
        try:
            os.kill(target, signal.SIGKILL)
        except ProcessLookupError:
            pass


def reap(channels: dict[int, socket.socket]) -> None:
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if channel := channels.pop(ended[0], None):
                code = os.waitstatus_to_exitcode(ended[1])
                tell(channel, b"%d" % (code if code >= 0 else 128 - code), [])
                channel.close()
    except ChildProcessError:
        pass


def serve() -> None:
    control = socket.socket(fileno=0)
    wakeup, wakeup_writer = os.pipe2(os.O_NONBLOCK)
    signal.set_wakeup_fd(wakeup_writer, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    channels: dict[int, socket.socket] = {}
    while True:
        ready = select.select([0, wakeup, *(c.fileno() for c in channels.values())], [], [])[0]
        for pid in [pid for pid, channel in channels.items() if channel.fileno() in ready]:
            with channels.pop(pid) as channel:
                try:
                    if channel.recv(1):
                        kill(pid)
                except ConnectionError:
                    pass
        if wakeup in ready:
            os.read(wakeup, 4096)
            reap(channels)
        if 0 in ready:
            descriptors = socket.recv_fds(control, 1, 4)[1]
            if not descriptors:
                return
            channel = socket.socket(fileno=descriptors[0])
            channels[start(channel, descriptors[1], descriptors[2:])] = channel


def children() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as stat:
                if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
        except (OSError, IndexError):
            pass  # it has just ended
    return found


def serve_without_namespace() -> None:
    """Do what the kernel does for PID 1: adopt orphans, and end them on the way out."""
    import ctypes
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        serve()
    finally:
        while survivors := children():
            for pid in survivors:
                kill(pid)
                os.waitpid(pid, 0)


if __name__ == "__main__":
    if os.getpid() == 1:
        serve()
    else:
        serve_without_namespace()
    os._exit(0)
