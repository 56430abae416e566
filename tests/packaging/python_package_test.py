"""The Python package, installed as its users would."""

import os
import shutil
import sys
import zipfile

import pytest
from manual import examples, write_tables
from programs import ROOT, execute

EXAMPLE = examples("README.md")["adlda"] + "print('李兰娟' in model.vocabulary_, adlda.__file__)"


@pytest.fixture(autouse=True)
def without_the_builds_package(monkeypatch):
    monkeypatch.delenv("PYTHONPATH")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    execute([ROOT / "scripts/wheel.sh", folder], timeout=2400)
    return folder


def test_a_build_names_all_the_packages_that_it_misses(tmp_path):
    nowhere = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    said = execute(["cmake", "-S", ROOT, "-B", tmp_path / "build", "-DADLDA_PYTHON=ON", *nowhere], status=1).stderr
    listed = execute(["bash", "-c", 'source scripts/packages.sh; echo "${LIBRARY_PACKAGES[@]}"'], cwd=ROOT).stdout
    assert "apt-get install" in said and set(listed.split()) - set(said.split()) == {"python3-jieba"}  # pip brings it.


@pytest.mark.slow
@pytest.mark.parametrize("source", ["sdist", "git"])
def test_pip_builds_it_in_a_fresh_environment(source, request, tmp_path):
    where = f"git+{ROOT.as_uri()}" if source == "git" else next(request.getfixturevalue("packages").glob("*.tar.gz"))
    execute([sys.executable, "-m", "venv", tmp_path / "env"])
    execute([tmp_path / "env/bin/pip", "install", where], timeout=2400)
    write_tables(tmp_path)
    assert f"True {tmp_path}/env/" in execute([tmp_path / "env/bin/python", "-c", EXAMPLE], cwd=tmp_path).stdout
    (module,) = tmp_path.glob("env/lib/*/site-packages/adlda/_core*.so")
    assert "mpi" not in execute(["ldd", module]).stdout
    assert (module.parent / "py.typed").exists() and (module.parent / "_core.pyi").exists()


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="chroot needs root")
def test_the_wheel_runs_in_a_bare_debian_with_a_later_python(packages, tmp_path):
    (wheel,) = packages.glob("adlda-*-cp312-abi3-manylinux*.whl")
    archive = zipfile.ZipFile(wheel)
    notices = {name.split("/")[-1]: archive.read(name) for name in archive.namelist() if "/notices/" in name}
    assert {
        "libsqlite3-dev.txt",
        "libxml2-dev.txt",
        "libyaml-cpp-dev.txt",
        "nanobind.txt",
        "Apache-2.0",
    } <= notices.keys()
    assert b"Nara Institute" in notices["icu.txt"] and b"Goetghebuer" in notices["robin_map.txt"]
    root = tmp_path / "root"
    execute(["debootstrap", "--variant=minbase", "--include=python3-venv", "trixie", root], timeout=1200)
    glibc = [f"--platform=manylinux_2_{minor}_{os.uname().machine}" for minor in range(17, 42)]
    wanted = ["--only-binary=:all:", "--python-version=3.13", *glibc, "--dest", root / "wheels", f"{wheel}[serve]"]
    execute([sys.executable, "-m", "pip", "download", *wanted], timeout=900)
    write_tables(root)
    inside = ["env", "-i", "PATH=/usr/bin:/usr/sbin", "chroot", root]
    execute([*inside, "python3", "-m", "venv", "/env"])
    execute([*inside, "/env/bin/pip", "install", "--no-index", "--find-links", "/wheels", "adlda[serve]"])
    assert not list(root.glob("usr/bin/g++")) and not list(root.glob("usr/lib/*/libicu*"))
    assert "True /env/" in execute([*inside, "/env/bin/python", "-c", EXAMPLE]).stdout
    assert "posts.csv is not" in execute([*inside, "/env/bin/adlda-serve", "posts.csv"], status=2).stderr
    shutil.rmtree(root)
