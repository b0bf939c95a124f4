"""A firmware team's own tree: our example board's files, with their own lwIP."""

import shutil
from pathlib import Path

from firmware.guest import MEASURED_BOARD
from support.runner import REPOSITORY

CPU_FLAGS = "-mcpu=cortex-m3 -mthumb -Os --specs=picolibc.specs"


class Board:
    def __init__(self, source: Path, project: Path) -> None:
        board, lwip = project / "board", source / "deps/lwip/src"
        for directory in ("common", MEASURED_BOARD):
            shutil.copytree(source / "boards" / directory, board, dirs_exist_ok=True)
        (board / "trust_smallest.c").unlink()
        shutil.copy(REPOSITORY / "build/generated/anchors_full.inc", board)
        shutil.copy(source / "examples/firmware/sensor.c", project / "main.c")
        self.sources = " ".join(map(str, [
            *board.glob("*.c"), *lwip.glob("core/*.c"), *lwip.glob("core/ipv4/*.c"),
            lwip / "netif/ethernet.c", lwip / "apps/sntp/sntp.c"]))
        self.compile_flags = f"-D_DEFAULT_SOURCE -I{board} -I{lwip}/include"
        self.link_flags = (f"-nostartfiles -DPICOLIBC_INTEGER_PRINTF_SCANF -L{board} "
                           f"-T{board}/sections.ld -Wl,--entry=start")
