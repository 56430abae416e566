"""adlda outside its checkout."""

import shutil

import pytest
from cpp_example import check_prints_what_infer_does
from programs import BUILD, ROOT, command, execute, has_networking_topic, json_lines, write

pytestmark = pytest.mark.slow


def check_trains_and_infers(program, corpus, folder):
    execute(command("train", corpus, topics=6, sweeps=20, out="run", program=program, ranks=2), cwd=folder)
    assert json_lines(execute([program, "infer", "run", "-"], cwd=folder, input="t0w0\n").stdout)[0]["known"] == 1


def check_outside_project(folder, finding, *options):
    for name in ("readme_example.cpp", "manual_example.cpp"):
        shutil.copy(BUILD / "tests" / name, folder)
    lines = [
        "cmake_minimum_required(VERSION 3.25)",
        "project(outside CXX)",
        finding,
        "link_libraries(adlda::adlda)",
        "add_executable(example readme_example.cpp)",
        "add_executable(analyze manual_example.cpp)",
    ]
    write(folder / "CMakeLists.txt", lines)
    execute(["cmake", "-B", "out", *options], cwd=folder)
    execute(["cmake", "--build", "out", "--parallel", 2], cwd=folder, timeout=1200)
    assert "比赛" in execute(["out/example"], cwd=folder).stdout
    check_prints_what_infer_does(folder / "out/analyze", folder)


def test_cmake_installs_the_programs_and_a_package_to_find(corpus, tmp_path):
    execute(["cmake", "--install", BUILD, "--prefix", tmp_path / "prefix"])
    assert sorted(path.name for path in (tmp_path / "prefix/bin").iterdir()) == ["adlda", "adlda-launch"]
    check_trains_and_infers(tmp_path / "prefix/bin/adlda", corpus, tmp_path)
    notices = b"".join(path.read_bytes() for path in (tmp_path / "prefix").rglob("notices/**/*") if path.is_file())
    assert all(holder in notices for holder in (b"Sun Junyi", b"Nara Institute", b"Jesse Beder", b"Lohmann"))
    prefix = f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"
    write(
        tmp_path / "CMakeLists.txt",
        ["cmake_minimum_required(VERSION 3.25)", "project(old NONE)", "find_package(adlda 1.0 REQUIRED)"],
    )
    assert "version: 2." in execute(["cmake", "-B", "refused", prefix], status=1, cwd=tmp_path).stderr
    check_outside_project(tmp_path, "find_package(adlda 2.0 REQUIRED)", prefix)


def test_the_deb_has_its_dependencies_and_works(corpus, tmp_path):
    execute(["cpack", "-B", tmp_path], cwd=BUILD)
    (package,) = tmp_path.glob("adlda_*.deb")
    depends = execute(["dpkg-deb", "--field", package, "Depends"]).stdout
    assert all(name in depends for name in ("openmpi-bin", "libopenmpi3", "libicu72", "libhwy1", "libzstd1"))
    execute(["apt-get", "install", "--simulate", package])
    execute(["dpkg-deb", "--extract", package, tmp_path / "root"])
    for path in ("libexec/adlda/mpi_lda", "share/man/man1/adlda.1", "share/bash-completion/completions/adlda"):
        assert (tmp_path / "root/usr" / path).stat().st_size > 0
    assert "Lohmann" in (tmp_path / "root/usr/share/doc/adlda/notices/nlohmann-json3-dev.txt").read_text()
    check_trains_and_infers(tmp_path / "root/usr/bin/adlda", corpus, tmp_path)


def test_the_quickstart_works_in_a_clone_from_a_git_url(corpus, tmp_path):
    execute(["git", "clone", "--quiet", ROOT.as_uri(), tmp_path / "clone"])
    topics = execute([tmp_path / "clone/scripts/quickstart.sh"], cwd=tmp_path, timeout=1200).stdout
    assert "PMI" in topics and has_networking_topic(topics)
    check_trains_and_infers(tmp_path / "clone/build/adlda", corpus, tmp_path)


def test_fetchcontent_builds_the_library(tmp_path):
    head = execute(["git", "rev-parse", "HEAD"], cwd=ROOT).stdout.strip()
    fetching = f"include(FetchContent)\nFetchContent_Declare(adlda GIT_REPOSITORY {ROOT.as_uri()} GIT_TAG {head})"
    check_outside_project(tmp_path, fetching + "\nFetchContent_MakeAvailable(adlda)")
