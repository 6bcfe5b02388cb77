import errno
import subprocess
import sys
from pathlib import Path

import pytest

from bayescheck.errors import InputError
from bayescheck.files.saving import check_writable, replacing


@pytest.fixture
def old(tmp_path):
    (tmp_path / "file.csv").write_text("old")
    return tmp_path / "file.csv"


def test_the_file_changes_only_at_the_end(old):
    with replacing(old) as temporary:
        temporary.write_text("new")
        assert old.read_text() == "old"
    assert [(path, path.read_text()) for path in old.parent.iterdir()] == [(old, "new")]


def test_a_full_disk_leaves_the_old_file(old):
    with pytest.raises(InputError, match=r"file\.csv.*Free some space"), replacing(old) as temporary:
        temporary.write_text("ne")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(path, path.read_text()) for path in old.parent.iterdir()] == [(old, "old")]


def test_a_process_that_dies_while_saving_leaves_the_old_file_and_the_next_save_tidies_up(old):
    script = (
        "import os, sys; from bayescheck.files.saving import replacing\n"
        "with replacing(sys.argv[1]) as temporary: temporary.write_text('ne'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, old], check=False).returncode == 9
    assert old.read_text() == "old"
    other = old.with_name("file.txt")
    with replacing(other) as unfinished:
        unfinished.write_text("other")
        with replacing(old) as temporary:
            temporary.write_text("new")
    assert {path: path.read_text() for path in old.parent.iterdir()} == {old: "new", other: "other"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")
def test_links_are_followed_and_private_files_stay_private(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with pytest.raises(InputError, match="one of the input files"):
        check_writable(link, [None, old])
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_read_only_folder_is_named(tmp_path, monkeypatch):
    def refuse(path, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)  # Permissions do not bind the superuser.
    with pytest.raises(InputError, match="may not write in"):
        check_writable(tmp_path / "file.csv")


def test_refusals_come_before_the_work(tmp_path):
    with pytest.raises(InputError, match="there is no folder"):
        check_writable(tmp_path / "absent" / "file.csv")
    with pytest.raises(InputError, match="is a folder"):
        check_writable(tmp_path)
    check_writable(tmp_path / "file.csv")
    assert not list(tmp_path.iterdir())
