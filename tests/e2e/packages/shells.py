"""Ask the real shells, set up as on Debian, what they offer for an installed `un`."""

import shlex
from pathlib import Path

from support.runner import Un

# On a terminal, each makes Ctrl-O insert every completion, and has `un` show its arguments.
SHOW = "un() { printf '<%s>' \"$@\"; printf 'END%s\\n' ED; }"
SETUP = {
    "bash": """
        XDG_DATA_DIRS={share}
        . /usr/share/bash-completion/bash_completion
        bind '"\\C-o": insert-completions'
    """,
    "zsh": """
        fpath=({share}/zsh/vendor-completions $fpath)
        autoload -U compinit && compinit -u -D
        bindkey -e
        zle -C all complete-word _generic
        zstyle ':completion:all:*' completer _all_matches _complete
        zstyle ':completion:all:*' insert true
        bindkey '^O' all
    """,
}
COMMANDS = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "-f", "-i"]}


class TerminalShell:
    def __init__(self, name: str, un: Un, share: Path) -> None:
        setup = un.home / "setup"
        setup.write_text(SETUP[name].format(share=share) + SHOW + "\nPS1='READY> '\n")
        un.command = COMMANDS[name]
        self._terminal = un.pty(env={"TERM": "dumb"}, cols=4000)
        self._terminal.send(f". {setup}\n")

    def arguments(self, keys: str) -> list[str]:
        """What `un` gets once the keys are typed."""
        self._terminal.expect("READY> ")
        self._terminal.send(f"{keys}\n")
        shown = self._terminal.expect(r"<(.*)>ENDED")[1].decode()
        return shown.split("><")

    def offers(self, line: str) -> set[str]:
        *before, typed = shlex.split(line + "@")
        return set(self.arguments(line + "\x0f")[len(before) - 1:]) - {typed[:-1], ""}


class Fish:
    def __init__(self, un: Un, share: Path) -> None:
        self._un, self._share = un, share
        un.command = ["fish", "-c"]

    def offers(self, line: str) -> set[str]:
        result = self._un("complete -C $LINE", env={"LINE": line, "XDG_DATA_DIRS": self._share})
        assert result.err == ""
        return {row.partition("\t")[0] for row in result.out.splitlines()}
