"""The library inside other projects' builds, through CMake and the Make fragment."""

import pytest

from packages.board import CPU_FLAGS, Board
from packages.page import snippet
from packages.user import MACHINES, NATIVE

pytest_plugins = ["packages.fixtures", "firmware.fixtures"]

(FOREIGN,) = set(MACHINES) - {NATIVE}


@pytest.fixture
def source(user):
    return user.unpack_source()


def publish(user, source, *paths):
    """Commit some of the source, and start the page's project with that as its git URL."""
    user.run(f"cd {source}; git init -qb main; git add -f {' '.join(paths)}; "
             "git -c user.name=test -c user.email=test@example.com commit -qm test")
    user.un.write("main.c", snippet("main"))
    return user.un.write("CMakeLists.txt", snippet(
        "project", {"https://git.example.com/un.git": source.as_uri()}))


def test_cmake_builds_for_the_host_under_a_path_with_a_space(user, source):
    publish(user, source, ".")
    user.run("mkdir 'my app'; mv main.c CMakeLists.txt 'my app'")
    assert user.run("cd 'my app'\n" + snippet("cmake") + "build/app").endswith("\n42\n")


def test_cmake_cross_compiles_for_linux_with_the_users_copies(user, source):
    publish(user, source, ".", ":!deps")
    user.run(f"cmake -B build -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER={FOREIGN}-linux-gnu-gcc "
             f"-DCMAKE_EXE_LINKER_FLAGS=-static -DUN_BEARSSL_DIR={source}/deps/bearssl "
             f"-DUN_JSMN_DIR={source}/deps/jsmn; cmake --build build --parallel 2")
    assert user.run(f"qemu-{FOREIGN} build/app") == "42\n"


def test_cmake_names_a_wrong_directory(user, source):
    result = user.attempt(f"cmake -S {source} -B build -DUN_BEARSSL_DIR={user.cwd}")
    assert result.returncode != 0
    assert "UN_BEARSSL_DIR must hold the source of bearssl" in " ".join(result.stderr.split())


def test_cmake_builds_firmware_that_runs_a_job(user, source, boot):
    project = publish(user, source, ".")
    board = Board(source, user.cwd)
    project.write_text(project.read_text().replace("un::un", "un::lwip") + f"""
        target_sources(app PRIVATE {board.sources})
        target_compile_options(app PRIVATE {board.compile_flags})
        target_link_options(app PRIVATE {board.link_flags} -Wl,--gc-sections)
        set_target_properties(app PROPERTIES SUFFIX .elf)
    """)
    user.run("cmake -B build -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER=arm-none-eabi-gcc "
             f"-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_FLAGS='{CPU_FLAGS}'; "
             "cmake --build build --parallel 2")
    assert boot(str(user.cwd / "build/app")).finish() == (0, ["fan on"])


def test_the_make_fragment_builds_firmware_that_runs_a_job(user, source, boot):
    board = Board(source.rename(user.cwd / "un"), user.cwd)
    user.un.write("Makefile", snippet("firmware"))
    user.un.write("board.mk", f"SOURCES := main.c {board.sources}\n"
                              f"CPPFLAGS := {board.compile_flags}\nLDFLAGS := {board.link_flags}\n")
    user.run("make -j2; make --question")
    assert boot(str(user.cwd / "firmware")).finish() == (0, ["fan on"])
