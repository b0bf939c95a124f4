"""What is in the images, what they cost, and the scripts around them."""

import subprocess
from pathlib import Path

import pytest
from cryptography import x509

from firmware import figures
from firmware.marks import on_every_board
from firmware.guest import BUILT, MEASURED_BOARD, ROOT, board_variables, provision

pytest_plugins = ["firmware.fixtures"]

MOZILLA = Path("/usr/share/ca-certificates/mozilla")
EC_ROOTS = ["ISRG_Root_X2", "USERTrust_ECC_Certification_Authority",
            "Sectigo_Public_Server_Authentication_Root_E46"]
RSA_ROOTS = ["ISRG_Root_X1", "USERTrust_RSA_Certification_Authority",
             "Sectigo_Public_Server_Authentication_Root_R46"]
KEYS = {"UNSANDBOX_PUBLIC_KEY": "unsb-pk-a", "UNSANDBOX_SECRET_KEY": "unsb-sk-hidden"}


def symbols(board, image):
    command = [board_variables(board)["TOOLS"] + "nm", "-j", BUILT / board / f"{image}.elf"]
    return subprocess.check_output(command, text=True).split()


def holds_root(image, name):
    key = x509.load_pem_x509_certificate((MOZILLA / f"{name}.crt").read_bytes()).public_key()
    number = key.public_numbers().n if name in RSA_ROOTS else key.public_numbers().x
    needle = number.to_bytes(key.key_size // 8, "big")
    return needle in (BUILT / MEASURED_BOARD / f"{image}.elf").read_bytes()


def check_size(budgets):
    return subprocess.run(["awk", "-v", f"budgets={budgets}", "-f", ROOT / "mk/firmware-size.awk",
                           BUILT / MEASURED_BOARD / "firmware.elf.map"],
                          capture_output=True, text=True)


def test_every_figure_meets_its_target(standin):
    assert [figure for figure in figures.measure(standin) if not figure.is_met] == []


@on_every_board
def test_no_image_links_an_allocator(board):
    images = [path.stem for path in (BUILT / board).glob("*.elf")]
    assert "firmware" in images
    for image in images:
        assert not {"malloc", "calloc", "realloc", "free", "sbrk"} & set(symbols(board, image))


@on_every_board
def test_a_modem_image_links_no_tls_and_no_lwip(board):
    def found(image):
        return {prefix for prefix in prefixes for name in symbols(board, image)
                if name.startswith(prefix)}

    prefixes = {"br_ssl", "br_x509", "br_ec", "br_rsa", "br_aes", "br_chacha", "un_tls", "tcp_"}
    assert (found("firmware"), found("modem")) == (prefixes, set())


def test_the_socket_transport_calls_only_what_bsd_sockets_have(tmp_path):
    compile_flags = ["-std=c99", "-D_POSIX_C_SOURCE=200809L", "-Werror=implicit", "-Iinclude",
                     "-Iport", "-Isrc", f"-I{BUILT.parent}/include", "-fno-stack-protector"]
    subprocess.run(["cc", *compile_flags, "-c", "port/posix/socket.c", "-o", tmp_path / "socket.o"],
                   cwd=ROOT, check=True)
    called = subprocess.check_output(["nm", "-uj", tmp_path / "socket.o"], text=True).split()
    assert "connect" in called
    assert {name for name in called if not name.startswith(("un_", "mem", "str", "_"))} <= {
        "socket", "connect", "send", "recv", "readv", "poll", "close", "fcntl", "getsockopt",
        "setsockopt", "htons"}


def test_the_default_anchors_are_in_the_images():
    roots = EC_ROOTS + RSA_ROOTS
    assert [name for name in roots if holds_root("firmware", name)] == roots
    assert [name for name in roots if holds_root("smallest", name)] == EC_ROOTS


def test_the_size_report_adds_up_to_the_image():
    sections = subprocess.check_output(
        ["arm-none-eabi-size", BUILT / MEASURED_BOARD / "firmware.elf"], text=True).split()
    report = check_size("flash=999999 un=999999 ram=999999")
    assert report.returncode == 0
    assert f"flash: {int(sections[6]) + int(sections[7])} bytes" in report.stdout
    assert f"ram: {figures.static_ram('firmware')} bytes" in report.stdout


@pytest.mark.parametrize("name", ["flash", "un", "ram"])
def test_a_size_past_its_budget_fails(name):
    report = check_size("flash=999999 un=999999 ram=999999".replace(f"{name}=999999", f"{name}=9"))
    assert report.returncode == 1
    assert f"{name} is over its budget" in report.stderr


@pytest.mark.parametrize("env, words", [
    ({"UNSANDBOX_SECRET_KEY": ""}, "set UNSANDBOX_SECRET_KEY"),
    ({"UNSANDBOX_SECRET_KEY": 'unsb-sk-hidden"\r'}, "UNSANDBOX_SECRET_KEY may hold only"),
    ({"DEVICE_HOST": "https://api.test"}, "DEVICE_HOST may hold only"),
    ({"DEVICE_PORT": "70000"}, "DEVICE_PORT must be"),
    ({"DEVICE_PORT": "0443"}, "DEVICE_PORT must be"),
])
def test_provisioning_refuses_bad_settings(tmp_path, env, words):
    made = provision(MEASURED_BOARD, tmp_path / "page.hex", None, KEYS | env)
    assert made.returncode == 1 and words in made.stderr and "hidden" not in made.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", [b"", b"<html>not found</html>\n"])
def test_provisioning_refuses_a_file_without_certificates(tmp_path, text):
    (tmp_path / "ca.pem").write_bytes(text)
    made = provision(MEASURED_BOARD, tmp_path / "page.hex", tmp_path / "ca.pem", KEYS)
    assert made.returncode == 1 and "holds no usable certificate" in made.stderr


@pytest.mark.parametrize("save", [
    lambda text: text.replace(b"\n", b"\r\n"),
    lambda text: b"\xef\xbb\xbf" + text,
    lambda text: text.rstrip(),
    lambda text: b"# Our roots\n\n" + text,
], ids=["CRLF", "BOM", "no final newline", "comment"])
def test_provisioning_takes_a_pem_file_however_it_was_saved(tmp_path, save):
    def page(text):
        (tmp_path / "ca.pem").write_bytes(text)
        assert provision(MEASURED_BOARD, output, tmp_path / "ca.pem", KEYS).stderr == ""
        return output.read_bytes()

    output = tmp_path / "page.hex"
    bundle = b"".join((MOZILLA / f"{name}.crt").read_bytes() for name in EC_ROOTS + RSA_ROOTS)
    assert page(save(bundle)) == page(bundle)
    assert output.stat().st_mode & 0o077 == 0
