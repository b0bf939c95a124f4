"""What `make dist` makes, used as docs/containers.md says, away from the checkout."""

import hashlib
import json
import re
import subprocess
import tarfile
from pathlib import Path

import pytest

from packages.page import BLOCKS, PAGE, snippet
from packages.user import DIST, MACHINES, NATIVE, VERSION
from support.runner import REPOSITORY

pytest_plugins = ["packages.fixtures"]
on_each_machine = pytest.mark.parametrize("machine", MACHINES)

JOB = ("-q", "-s", "bash", "echo $((6 * 7))")
LICENCE_LINES = [
    "Copyright (c) 2016 Thomas Pornin", "Serge Zaitsev", "Rich Felker, et al.",
    "Mozilla Public License Version 2.0", "Exhibit B", "GCC RUNTIME LIBRARY EXCEPTION",
    "No Weakening of GCC Copyleft",
]


def assert_notices(text):
    assert [line for line in LICENCE_LINES if line not in text] == []


def runner(machine):
    return [] if machine == NATIVE else [f"qemu-{machine}"]


def checksums(directory):
    return {line.split()[1]: line.split()[0]
            for line in (directory / "SHA256SUMS").read_text().splitlines()}


def test_every_package_has_its_checksum():
    sums = checksums(DIST)
    assert len(sums) == 6
    for name, digest in sums.items():
        assert hashlib.sha256((DIST / name).read_bytes()).hexdigest() == digest


def test_the_deb_installs_runs_a_job_and_goes_again(user, standin):
    assert user.run(snippet("deb")).endswith("\n42\n")
    assert standin.runs == 1
    assert user.run("command -v un") == f"{user.root}/usr/bin/un\n"
    assert user.run("sudo dpkg --verify un") == ""
    assert_notices((user.root / "usr/share/doc/un/copyright").read_text())
    listing = user.run("dpkg-deb --contents un_*.deb").splitlines()
    assert {tuple(line.split()[:2]) for line in listing} == {
        (mode, "root/root") for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--")}
    user.run("sudo dpkg --purge un")
    assert user.installed() == set()


def test_a_program_links_through_pkg_config_and_without(user, deb):
    user.un.write("main.c", snippet("main"))
    assert user.run(snippet("pkg-config") + "./app") == "42\n"
    assert user.run("pkg-config --modversion un") == f"{VERSION}\n"
    assert user.run(f"cc -std=c99 -Wall -Wextra -Werror -I{deb}/include main.c "
                    f"-L{deb}/lib/{NATIVE}-linux-gnu -lun -static -o plain; ./plain") == "42\n"


def test_the_tarball_installs_for_one_user(user):
    assert user.run(snippet("tarball") + "~/.local/bin/un -q -s bash 'echo hi'") == "hi\n"


@on_each_machine
def test_the_tarballs_program_is_static_has_no_allocator_and_runs(user, machine):
    name = f"un-{VERSION}-linux-{machine}"
    user.run(f"tar xf {name}.tar.gz")
    program = user.cwd / name / "un"
    built = REPOSITORY / "build" / ("" if machine == NATIVE else machine) / "un"
    assert program.read_bytes() == built.read_bytes()
    headers = user.run(f"readelf --file-header --program-headers {program}")
    assert {"x86_64": "X86-64", "aarch64": "AArch64"}[machine] in headers
    assert not re.search("INTERP|DYNAMIC", headers)
    assert "no allocator" in user.run(f"{REPOSITORY}/mk/check-size.sh {built} {2 ** 19}")
    assert_notices((program.parent / "NOTICES").read_text())
    user.un.command = [*runner(machine), str(program)]
    assert user.un(*JOB).out == "42\n"


def unpack_image(user, machine):
    user.run(f"skopeo copy oci-archive:un-{VERSION}-oci-{machine}.tar oci:image:un; "
             "umoci unpack --rootless --image image:un bundle")
    return user.cwd / "bundle"


@on_each_machine
def test_the_image_holds_only_un(user, machine):
    bundle, archive = unpack_image(user, machine), f"un-{VERSION}-oci-{machine}.tar"
    assert [path.name for path in (bundle / "rootfs").iterdir()] == ["un"]
    process = json.loads((bundle / "config.json").read_text())["process"]
    assert (process["args"], process["user"]["uid"]) == (["/un"], 65534)
    for reference in (f"oci-archive:{archive}", f"docker-archive:{archive}:un:{VERSION}"):
        image = json.loads(user.run(f"skopeo inspect {reference}"))
        assert (image["Os"], image["Architecture"]) == ("linux", MACHINES[machine])
        assert_notices(image["Labels"]["un.notices"])
    user.un.command = [*runner(machine), str(bundle / "rootfs/un")]
    assert user.un(*JOB).out == "42\n"


@pytest.mark.needs_isolation
def test_the_images_files_run_a_job_in_a_chroot(user, standin):
    rootfs = unpack_image(user, NATIVE) / "rootfs"
    (rootfs / "ca.pem").write_bytes(standin.api.ca_file.read_bytes())
    user.un.write("script.py", "print(6 * 7)")
    arguments = snippet("docker").partition(f" un:{VERSION} ")[2]
    script = f"unshare --map-root-user --root={rootfs} /un {arguments}"
    assert user.run(script, {"SSL_CERT_FILE": "/ca.pem", "HOME": None}) == "42\n"


def test_the_image_is_copied_and_gives_its_notices(user):
    registry = f"registry.example.com/un:{VERSION}"
    user.run(snippet("push", {f"docker://{registry}": "dir:pushed"}))
    assert_notices(user.run(snippet("notices")))
    (layer,) = json.loads((user.cwd / "pushed/manifest.json").read_text())["layers"]
    copied = re.search(f"COPY --from={registry} /(\\S+)", snippet("copy"))[1]
    with tarfile.open(user.cwd / "pushed" / layer["digest"].partition(":")[2]) as files:
        assert files.getmember(copied).mode == 0o755


@pytest.mark.parametrize("recipe", [snippet("github"), snippet("gitlab")], ids=["github", "gitlab"])
def test_a_ci_recipes_command_reports_and_fails_with_its_tests(user, deb, recipe):
    command = re.search(r"- (?:run: )?(un .*)", recipe)[1]
    user.un.write("src/answer.txt", "42")
    user.un.write("tests/a.py", "assert open('/tmp/input/src/answer.txt').read() == '42'")
    user.run(command)
    user.un.write("tests/b.py", "assert False")
    assert user.attempt(command).returncode == 1
    assert (user.cwd / "report.xml").read_text().count("<failure") == 1


def test_keys_come_from_mounted_secrets(user, deb, standin):
    user.un.write("secrets/un_public_key", standin.account.public_key + "\n")
    user.un.write("secrets/un_secret_key", standin.account.secret_key + "\n")
    script = snippet("secrets", {"/run/secrets": "secrets"})
    assert "Valid" in user.run(script, dict.fromkeys(standin.account.env))


def test_a_job_goes_through_the_proxy_with_its_ca(user, deb, standin, connect_proxy):
    proxy = connect_proxy("ci", "p@ss")
    script = snippet("proxy", {"proxy.example.com:3128": re.split("[/@]", proxy.url)[-1],
                               "/etc/ci/proxy-ca.pem": standin.api.ca_file})
    assert user.run(script, {"SSL_CERT_FILE": None}) == "42\n"
    assert len(proxy.targets) == 1


def test_the_source_tarball_has_the_tracked_files_and_deps_only():
    with tarfile.open(DIST / f"un-{VERSION}.tar.gz") as archive:
        names = {member.name.partition("/")[2] for member in archive if not member.isdir()}
    assert {f"deps/{name}" for name in ("bearssl/LICENSE.txt", "jsmn/LICENSE", "musl/COPYRIGHT",
                                        "lwip/COPYING", "mozilla/copyright")} <= names
    tracked = subprocess.check_output(["sh", "-c", ". mk/dist/common.sh; release files"],
                                      cwd=REPOSITORY, text=True).splitlines()
    assert {name for name in names if not name.startswith("deps/")} == set(tracked)


@pytest.mark.needs_isolation
def test_the_source_builds_offline_installs_and_gives_the_same_packages(user, deb):
    """One test, since the build is long. It has no network, no checkout and another umask."""
    from_deb = user.installed()
    user.run("sudo dpkg --purge un")
    source = user.cwd / f"un-{VERSION}"
    tarball = user.cwd / f"{source.name}.tar.gz"
    tarball.unlink()
    tarball.write_bytes((DIST / tarball.name).read_bytes())
    offline = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", REPOSITORY, "--bind", user.cwd.parent,
               user.cwd.parent, "--unshare-net", "--die-with-parent"]
    user.run("umask 077\n" + snippet("source") + "make dist", {"TZ": "NPT-5:45"}, offline)

    assert (source / "build/un").read_bytes() == (REPOSITORY / "build/un").read_bytes()
    assert checksums(source / "build/dist") == checksums(DIST)

    assert len(user.installed()) == len(from_deb)
    assert {path.stat().st_mode & 0o777 for path in user.root.glob("usr/**/*")} == {0o755, 0o644}
    user.un.write("main.c", snippet("main"))
    assert user.run(snippet("pkg-config") + "./app; un -q -s bash 'echo hi'") == "42\nhi\n"
    user.run(f"cd {source}; sudo make uninstall")
    assert user.installed() == set()

    prefix = user.un.home / "my tools"
    user.run(f"make -C {source} install PREFIX='{prefix}'")
    elsewhere = {"PKG_CONFIG_LIBDIR": prefix / "lib/pkgconfig", "PKG_CONFIG_SYSROOT_DIR": None}
    user.run('eval cc main.c "$(pkg-config --cflags --libs un)"', elsewhere)
    assert user.run("./a.out") == "42\n"


def test_a_prefix_that_is_not_absolute_is_refused(user):
    result = user.attempt(f"make -C {user.unpack_source()} install 'PREFIX=~/.local'")
    assert result.returncode != 0 and "PREFIX must be an absolute path" in result.stderr


def test_every_block_of_the_page_is_in_a_test():
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_package*.py"))
    assert set(BLOCKS) == set(re.findall(r'snippet\(\s*"([\w-]+)"', tests))
    assert PAGE.count("\n```") == 2 * len(BLOCKS)
