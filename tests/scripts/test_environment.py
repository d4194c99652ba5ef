"""How the scripts decide to make, update or reuse an environment. Only pip itself is replaced."""

import subprocess

import pytest

import environment


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "my checkout"
    (root / "scripts").mkdir(parents=True)
    (root / "pyproject.toml").write_text("")
    (root / environment.PINS).write_text("numpy==1")
    monkeypatch.setattr("venv.EnvBuilder._setup_pip", lambda *arguments: None)
    return root


@pytest.fixture
def installs(monkeypatch):
    calls = []
    monkeypatch.setattr(environment, "_install", lambda python, extras, root: calls.append(extras))
    return calls


def test_an_environment_is_made_once_and_its_python_runs(project, installs):
    python = environment.prepare("test", "test", project)
    assert environment.prepare("test", "test", project) == python
    assert installs == ["test"]
    assert subprocess.run([python, "-c", "import sys; assert sys.prefix.endswith('.venv-test')"]).returncode == 0


def test_new_pins_update_it_in_place(project, installs):
    kept = environment.prepare("run", root=project).with_name("kept")
    kept.touch()
    (project / environment.PINS).write_text("numpy==2")
    environment.prepare("run", root=project)
    assert len(installs) == 2 and kept.exists()


def test_a_moved_checkout_gets_a_new_one(project, installs):
    environment.prepare("run", root=project).with_name("stale").touch()
    moved = project.rename(project.with_name("moved"))
    assert not environment.prepare("run", root=moved).with_name("stale").exists()


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), subprocess.CalledProcessError(1, "pip")])
def test_an_unfinished_install_is_begun_afresh(project, installs, failure):
    def fail(python, extras, root):
        python.with_name("half").touch()
        raise failure

    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit, match="try again"):
        patch.setattr(environment, "_install", fail)
        environment.prepare("run", root=project)
    assert not environment.prepare("run", root=project).with_name("half").exists()
    assert installs == [""]
