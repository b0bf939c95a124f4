"""The service's languages, and how this machine runs those that it has tools for."""

from dataclasses import dataclass

NAMES = """awk bash c clojure cobol commonlisp cpp crystal csharp d dart deno elixir erlang forth
fortran fsharp go groovy haskell java javascript julia kotlin lua nim objc ocaml perl php
powershell prolog python r raku ruby rust scheme tcl typescript v zig""".split()
ALIASES = {"node": "javascript"}
PROGRAM = "main"


@dataclass(frozen=True)
class Toolchain:
    tool: str
    extension: str
    options: str = ""
    compiles: bool = False

    @property
    def source(self) -> str:
        return f"{PROGRAM}.{self.extension}"

    @property
    def script(self) -> str:
        if self.compiles:
            return f"{self.tool} -o {PROGRAM} {self.source} {self.options} && exec ./{PROGRAM}"
        return f"exec {self.tool} {self.options} {self.source}"


TOOLCHAINS = {
    "awk": Toolchain("awk", "awk", "-f"),
    "bash": Toolchain("bash", "sh"),
    "c": Toolchain("cc", "c", "-lm", compiles=True),
    "cpp": Toolchain("c++", "cpp", compiles=True),
    "javascript": Toolchain("node", "js"),
    "lua": Toolchain("lua", "lua"),
    "perl": Toolchain("perl", "pl"),
    "php": Toolchain("php", "php"),
    "python": Toolchain("python3", "py"),
    "ruby": Toolchain("ruby", "rb"),
    "tcl": Toolchain("tclsh", "tcl"),
}
