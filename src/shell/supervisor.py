"""Takes over a sandbox's terminal, owns one bash, and speaks the frames of frames.h.

It needs Linux and Python 3.9. The line in start.c runs it, with stub.py's source as sys.argv[2].
The build passes it through minify.awk, so a comment needs a line to itself.
"""

from __future__ import annotations

import ctypes
import errno
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress

# Importing typing would take longer than all the rest.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, Generator

CHUNK = 65535
STOPPED = 130
UNWIND = 64
PR_SET_CHILD_SUBREAPER = 36
HOME = b"/tmp/.un-" + os.urandom(8).hex().encode()
# An interactive bash answers SIGINT by unwinding to its prompt, with its state intact. Sent from
# outside, SIGINT is forgotten if the foreground child survives it; so a trap sends it.
PROLOGUE = (rb"unset HISTFILE PROMPT_COMMAND;PATH=%b:$PATH;"
            rb"trap '[[ ${BASH_SOURCE-} ]]&&{ \trap - INT;\builtin kill -2 $$;}' %d"
            % (HOME, UNWIND))

link = open(1, "wb", CHUNK, closefd=False)
# Bytes of output that the client has room for. The last output of a command ignores it.
credit = 0
# Pipes that background jobs may still write to. What comes is dropped.
muted: set[int] = set()
outlets: set[Outlet] = set()


def frame(kind: str, argument: int = 0, payload: bytes = b"") -> bytes:
    return bytes((ord(kind), argument, len(payload) >> 8, len(payload) & 255)) + payload


def send(kind: str, argument: int = 0, payload: bytes = b"") -> None:
    link.write(frame(kind, argument, payload))


def send_output(kind: str, stream: int, data: bytes) -> None:
    global credit
    credit -= len(data)
    for start in range(0, len(data), CHUNK):
        send(kind, stream, data[start:start + CHUNK])


def quote(text: bytes) -> bytes:
    return b"'%b'" % text.replace(b"'", rb"'\''")


def path_of(fd: int) -> bytes:
    return b"/proc/%d/fd/%d" % (os.getpid(), fd)


def children(pid: int) -> set[int]:
    found: set[int] = set()
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/children", "rb") as file:
                found.update(map(int, file.read().split()))
    return found


def kill_trees(roots: set[int], number: int) -> None:
    """Parents come first, so that none sees a child end and goes on."""
    family = list(roots)
    for pid in family:
        family += children(pid)
    for pid in family:
        with suppress(OSError):
            os.kill(pid, number)


def drop_late_output(fd: int) -> None:
    if not os.read(fd, CHUNK):
        muted.remove(fd)
        os.close(fd)


class Outlet:
    """Holds bytes until a descriptor takes them. After `end`, it closes that."""

    def __init__(self, fd: int) -> None:
        os.set_blocking(fd, False)
        self.fd = fd
        self.held = bytearray()
        self.end = False
        outlets.add(self)

    def flush(self) -> None:
        try:
            if self.held:
                del self.held[:os.write(self.fd, self.held)]
        except BlockingIOError:
            pass
        except OSError:
            self.held.clear()
        if self.end and not self.held:
            outlets.remove(self)
            os.close(self.fd)


def read_file(lane: Lane, path: bytes, limit: int) -> Generator[None, bytes | None, None]:
    fd = os.open(path, os.O_NONBLOCK) if path else os.dup(calls.fds[0])
    try:
        while limit and (data := os.read(fd, min(limit, CHUNK))):
            send_output(lane.case("O"), 1, data)
            limit -= len(data)
            yield
    finally:
        os.close(fd)


def write_file(path: bytes) -> Generator[None, bytes | None, None]:
    if path.endswith(b"/") or os.path.isdir(path):
        raise OSError(errno.EISDIR, "")
    if os.path.exists(path) != os.path.isfile(path):
        raise OSError(errno.EINVAL, "")
    path = os.path.realpath(path)
    directory = os.path.dirname(path)
    draft = directory + b"/.un-" + os.urandom(8).hex().encode()
    os.makedirs(directory, exist_ok=True)
    try:
        with open(draft, "xb") as file:
            with suppress(OSError):
                old = os.stat(path)
                os.chmod(draft, old.st_mode)
                os.chown(draft, old.st_uid, old.st_gid)
            while data := (yield):
                file.write(data)
        os.rename(draft, path)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def stopped() -> Generator[None, bytes | None, None]:
    raise OSError(STOPPED, "")
    yield


class Lane:
    """The file tasks of the shell, or of a call. Those in flight are all reads, or all writes."""

    def __init__(self, case: Callable[[str], str]) -> None:
        self.case = case
        self.text = bytearray()
        self.tasks: dict[int, Generator[None, bytes | None, None]] = {}
        self.reading = False
        # Bytes of input that have come, and are not yet credited.
        self.owed = 0

    def start(self, kind: str, number: int, limit: int, base: bytes) -> None:
        cwd, *variables, text, _ = bytes(self.text).split(b"\0")
        if kind == "R":
            return bash.run(text, cwd, variables)
        path = text and os.path.join(base, cwd, text)
        self.reading = kind == "G"
        if self.reading:
            self.tasks[number] = read_file(self, path, limit or sys.maxsize)
        else:
            self.tasks[number] = write_file(path)
            self.resume(number)

    def resume(self, number: int, data: bytes | None = None) -> None:
        try:
            return self.tasks[number].send(data)
        except StopIteration:
            send(self.case("E"))
        except OSError as error:
            send(self.case("F"), error.errno or errno.EIO)
        del self.tasks[number]

    def stop(self, number: int) -> None:
        # A read answers in its turn. A write that is not over is the first of its lane.
        self.tasks[number].close()
        self.tasks[number] = stopped()
        if not self.reading:
            self.resume(number)

    def can_read(self) -> bool:
        return self.reading and bool(self.tasks) and credit > 0

    def tick(self, held: int) -> None:
        if self.can_read():
            self.resume(next(iter(self.tasks)))
        while (units := min((self.owed - held) >> 10, 255)) >= 32:
            send(self.case("A"), units)
            self.owed -= units << 10


class Bash:
    """The shell, and the one command that it may be running."""

    def __init__(self) -> None:
        self.script = os.memfd_create("script")
        self.stdin: Outlet | None = None
        self.outputs: dict[int, int] = {}
        self.stopped_at = self.signalled_at = 0.0
        self.start()

    def start(self) -> None:
        # Python has added a locale to its own environment.
        with open("/proc/self/environ", "rb") as file:
            env = dict(pair.partition(b"=")[::2] for pair in file.read().split(b"\0") if pair)
        control, self.control = os.pipe()
        self.status_pipe = os.pipe()
        self.pid = os.posix_spawnp(
            "bash", "bash --norc --noediting -i +m +H +h +o history".split(), env, setsid=True,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT),
            file_actions=[(os.POSIX_SPAWN_DUP2, control, 0),
                          (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                          (os.POSIX_SPAWN_DUP2, 1, 2)])
        os.close(control)
        self.exit_code: int | None = None
        self.pwd, self.old_pwd = os.getcwdb(), b""
        # Until the trap is set, the signal that stops a command would kill bash.
        self.type(PROLOGUE + b";echo >|" + path_of(self.status_pipe[1]))
        (ready,) = select_ready([self.status_pipe[0]], [], 10000)
        os.read(ready, 1)
        send("C", 0, self.pwd)

    def type(self, line: bytes) -> None:
        with suppress(OSError), open(self.control, "wb", closefd=False) as file:
            file.write(line + b"\n")

    def restart(self, kind: str, code: int) -> None:
        for fd in self.control, *self.status_pipe:
            os.close(fd)
        self.start()
        send(kind, code)

    def jobs(self) -> set[int]:
        return children(self.pid) | children(os.getpid())

    def run(self, text: bytes, cwd: bytes, variables: list[bytes]) -> None:
        if self.exit_code is not None:
            return self.restart("N", 0)
        os.ftruncate(self.script, 0)
        os.pwrite(self.script, text, 0)
        (stdin, feed), (out, stdout), (err, stderr) = os.pipe(), os.pipe(), os.pipe()
        self.ends = stdin, stdout, stderr
        self.stdin = Outlet(feed)
        self.outputs = {out: 1, err: 2}
        self.older_jobs = self.jobs()
        self.status = b""
        self.moved = bool(cwd)
        # Sourcing keeps state, and adds no job notices. The second line outlasts an unwinding.
        first = b"".join(b"%b=%b " % (name, quote(value))
                         for name, value in zip(variables[::2], variables[1::2]))
        first += rb"\. %b <%b >|%b 2>|%b" % tuple(map(path_of, (self.script, *self.ends)))
        second = (rb'\builtin printf "%s\0" "$?" "${PWD-}" "${OLDPWD-}" >|'
                  + path_of(self.status_pipe[1]))
        if cwd:
            first = rb"\builtin cd -- %b 2>|%b&&%b" % (
                quote(os.path.join(self.pwd, cwd)), path_of(stderr), first)
            second += rb";\builtin cd -- %b&&OLDPWD=%b" % (quote(self.pwd), quote(self.old_pwd))
        self.type(first + b"\n" + second)

    def relay(self, fd: int, size: int = CHUNK) -> None:
        send_output("O", self.outputs[fd], os.read(fd, size))

    def take_status(self, fd: int) -> None:
        self.status += os.read(fd, CHUNK)

    def mute(self) -> None:
        for fd in select_ready(self.outputs, [], 0):
            self.relay(fd, 1 << 20)
        muted.update(self.outputs)
        self.outputs = {}

    def stop(self) -> None:
        if self.stdin and not self.stopped_at:
            self.stopped_at = time.monotonic()
            self.mute()

    def still_stopping(self, has_status: bool) -> bool:
        """Signal bash and what the command started: SIGTERM, then SIGKILL, at last to bash too."""
        now = time.monotonic()
        waited = now - self.stopped_at
        jobs = self.jobs() - self.older_jobs
        if now - self.signalled_at > 0.02:
            self.signalled_at = now
            if not has_status and self.exit_code is None:
                os.kill(self.pid, UNWIND if waited < 3 else signal.SIGKILL)
            kill_trees(jobs, signal.SIGTERM if waited < 0.5 else signal.SIGKILL)
        return bool(jobs) and waited < 3

    def tick(self) -> None:
        """End the command, if it is over."""
        if not self.stdin:
            return
        has_status = self.status.count(0) >= 3
        if self.stopped_at and self.still_stopping(has_status):
            return
        if not has_status and self.exit_code is None:
            return
        self.mute()
        self.stdin.held.clear()
        self.stdin.end = True
        for fd in self.ends:
            os.close(fd)
        was_stopped = self.stopped_at
        self.stdin, self.stopped_at, self.signalled_at = None, 0, 0
        if self.exit_code is not None:
            return self.restart("L", STOPPED if was_stopped else self.exit_code)
        code, pwd, old_pwd = self.status.split(b"\0")[:3]
        if not self.moved:
            self.pwd, self.old_pwd = pwd or self.pwd, old_pwd
        send("C", 0, self.pwd[:CHUNK])
        send(*(("F", STOPPED) if was_stopped else ("E", int(code))))


class Calls:
    """Registered commands. Their stubs connect, and are served one at a time."""

    def __init__(self) -> None:
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(HOME + b"/.socket")
        self.listener.listen(4096)
        self.caller: Outlet | None = None
        self.is_gone = False
        # The call's stdin and directory.
        self.fds: list[int] = []

    def define(self, name: bytes, reads_input: int) -> None:
        with open(os.open(HOME + b"/" + name, os.O_CREAT | os.O_WRONLY, 0o700), "w") as file:
            file.write(f"#!{sys.executable} -IS\n{sys.argv[2]}main({reads_input})\n")

    def accept(self, _: int) -> None:
        with self.listener.accept()[0] as caller:
            words, self.fds = socket.recv_fds(caller, CHUNK, 2)[:2]
            for fd in self.fds:
                os.set_inheritable(fd, False)
            if words:
                self.caller, self.is_gone = Outlet(caller.detach()), False
                send("q", 0, words)

    def lose_caller(self, _: int) -> None:
        self.is_gone = True
        send("z")

    def relay(self, kind: str, argument: int, payload: bytes) -> None:
        assert self.caller
        self.caller.held += frame(kind, argument, payload)
        if kind == "x":
            self.caller.end = True
            self.caller = None
            for fd in self.fds:
                os.close(fd)


def take_frame(letter: str, argument: int, payload: bytes) -> None:
    global credit
    kind, of_call = letter.upper(), letter.islower()
    lane = lanes[of_call]
    if kind in "IO":
        lane.owed += len(payload)
    if kind == "A":
        credit += argument << 10
    elif kind == "T":
        lane.text[len(lane.text) * argument:] = payload
    elif kind in "RGP":
        base = path_of(calls.fds[1]) if of_call else bash.pwd
        lane.start(kind, argument, int.from_bytes(payload, "big"), base)
    elif kind == "D":
        calls.define(payload, argument)
    elif kind in "OX":
        calls.relay(letter, argument, payload)
    elif argument in lane.tasks:
        lane.resume(argument, payload) if kind == "I" else lane.stop(argument)
    elif letter == "K":
        bash.stop()
    elif letter == "I" and bash.stdin:
        bash.stdin.held += payload
        bash.stdin.end = not payload


def take_frames(fd: int) -> None:
    incoming.extend(os.read(fd, CHUNK) or sys.exit())
    while len(incoming) >= 4 and len(incoming) >= (end := 4 + (incoming[2] << 8 | incoming[3])):
        take_frame(chr(incoming[0]), incoming[1], bytes(incoming[4:end]))
        del incoming[:end]


def take_signals(fd: int) -> None:
    if set(os.read(fd, CHUNK)) != {signal.SIGCHLD}:
        sys.exit()
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == bash.pid:
                code = os.waitstatus_to_exitcode(ended[1])
                bash.exit_code = code if code >= 0 else 128 - code


def select_ready(readers: dict[int, int] | list[int], writers: list[int], ms: int) -> list[int]:
    poller = select.poll()
    for fd in writers:
        poller.register(fd, select.POLLOUT)
    for fd in readers:
        poller.register(fd, select.POLLIN | select.POLLOUT * (fd in writers))
    return [fd for fd, events in poller.poll(ms) if events != select.POLLOUT and fd in readers]


def serve(signals: int) -> None:
    readers: dict[int, Callable[[int], None]] = dict.fromkeys(muted, drop_late_output)
    if credit > 0:
        readers.update(dict.fromkeys(bash.outputs, bash.relay))
    if not calls.caller:
        readers[calls.listener.fileno()] = calls.accept
    elif not calls.is_gone:
        readers[calls.caller.fd] = calls.lose_caller
    # Frames come last, since they change what the other descriptors are.
    readers.update({bash.status_pipe[0]: bash.take_status, signals: take_signals, 0: take_frames})
    link.flush()
    ms = 0 if any(map(Lane.can_read, lanes)) else 5 if bash.stopped_at else -1
    for fd in select_ready(list(readers), [outlet.fd for outlet in outlets if outlet.held], ms):
        readers[fd](fd)
    bash.tick()
    for outlet in list(outlets):
        outlet.flush()
    lanes[0].tick(len(bash.stdin.held) if bash.stdin else 0)
    lanes[1].tick(0)


def clean_up() -> None:
    for lane in lanes:
        lane.tasks.clear()
    for name in os.listdir(HOME):
        os.unlink(HOME + b"/" + name)
    os.rmdir(HOME)


def catch_signals() -> int:
    signals, waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
    for number in signal.SIGCHLD, signal.SIGHUP, signal.SIGTERM:
        signal.signal(number, lambda *_: None)
    return signals


def end_descendants() -> None:
    for _ in range(100):
        kill_trees(children(os.getpid()), signal.SIGKILL)
        time.sleep(0.002)
        try:
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        except ChildProcessError:
            return


ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
incoming = bytearray()
lanes = Lane(str.upper), Lane(str.lower)
signals = catch_signals()
os.mkdir(HOME, 0o700)
try:
    calls = Calls()
    bash = Bash()
    while True:
        serve(signals)
finally:
    end_descendants()
    clean_up()
