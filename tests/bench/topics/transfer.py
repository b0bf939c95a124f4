"""CPU time of large payloads, beside curl moving the same bytes ready-made"""

import base64
import json
import random
from pathlib import Path

from ..canned import CannedServer, canned_server, result
from ..harness import MIB, Bench

SIZE = 64 * MIB
TARGET = 1.15
JOB = ("-s", "bash", "true")
WORDS = 'the quick brown fox jumps over a lazy dog 0 1 42 3.14 "quoted" path/to\tfile é'.split(" ")


def repeated(sample: str, size: int = SIZE) -> str:
    return sample * round(size / len(sample.encode()))


def log_text(size: int = SIZE) -> str:
    """Lines of uneven length, in a sample too long for a branch predictor to learn."""
    chance = random.Random(1)
    lines = (" ".join(chance.choices(WORDS, k=chance.randint(0, 28))) for _ in range(16000))
    return repeated("\n".join(lines), size)


def drawn_from(characters: str) -> str:
    return repeated("".join(random.Random(2).choices(characters, k=MIB // 4)))


def upload(bench: Bench, server: CannedServer, work: str, *arguments: str | Path,
           at_most: float | None = None) -> bytes:
    """Returns the body that `un` sent, which is what curl is given."""
    un = bench.un(server.endpoint, *arguments)
    server.answer(result())
    bench.run(un)
    body = server.last_body
    curl = bench.curl(server.endpoint, "/execute", "--data-binary",
                      f"@{bench.write('body.json', body)}")
    bench.compare_cpu(work, un, curl, at_most)
    return body


def download(bench: Bench, server: CannedServer, work: str, text: str, ascii_only: bool = False,
             chunk_bytes: int | None = None, at_most: float | None = None) -> None:
    un = bench.un(server.endpoint, *JOB)
    server.answer(result(text, ascii_only), chunk_bytes)
    assert bench.output(un) == text.encode()
    bench.compare_cpu(work, un, bench.curl(server.endpoint, "/execute", "-d", "{}"), at_most)


def artifact(bench: Bench, server: CannedServer, content: bytes) -> None:
    server.answer(result(artifacts=[
        {"filename": "big.bin", "content_base64": base64.b64encode(content).decode()}]))
    bench.compare_cpu("64 MiB artifact", bench.un(server.endpoint, "-o", "out", *JOB),
                      bench.curl(server.endpoint, "/execute", "-d", "{}", "-o", "reply"), TARGET)
    assert (bench.directory / "out/big.bin").read_bytes() == content


def run(bench: Bench) -> None:
    noise = random.Random(3).randbytes(SIZE)
    cjk = drawn_from("".join(map(chr, range(0x4e00, 0x9fa0))))
    small_files = [f"-f{bench.write(f'{i}.txt', noise[:i * 4]).name}" for i in range(1000)]

    with canned_server(bench.standin.pki.leaf()) as server:
        body = upload(bench, server, "64 MiB input file", "-f", bench.write("big.bin", noise), *JOB,
                      at_most=TARGET)
        assert base64.b64encode(noise) in body
        download(bench, server, "64 MiB of text output", log_text(), at_most=TARGET)
        artifact(bench, server, noise)

        body = upload(bench, server, "1,000 small input files", *small_files, *JOB)
        assert len(json.loads(body)["input_files"]) == 1000
        for work, text in ("16 MiB of source", log_text(SIZE // 4)), ("16 MiB of CJK source", cjk):
            source = text.encode()[:SIZE // 4].decode(errors="ignore")
            body = upload(bench, server, work, bench.write("big.py", source.encode()))
            assert json.loads(body)["code"] == source
        download(bench, server, "640 MiB of text output", log_text() * 10)
        download(bench, server, "64 MiB of output, all escapes", drawn_from('\n\t\r"\\\x1b'))
        download(bench, server, "64 MiB of output, all CJK", cjk)
        download(bench, server, "64 MiB of output, all CJK as \\u escapes", cjk, ascii_only=True)
        download(bench, server, "16 MiB of output in 16-byte chunks", log_text(SIZE // 4),
                 chunk_bytes=16)
