import os
import stat

import pytest

from holdgraph.runtime.sharing import share


@pytest.mark.skipif(os.name != "posix", reason="Windows passes permissions on by itself")
@pytest.mark.parametrize(
    ("folder", "before", "after"),
    [
        (0o755, 0o600, 0o600),
        (0o1777, 0o644, 0o644),
        (0o775, 0o600, 0o660),
        (0o777, 0o644, 0o666),
        (0o777, 0o600, 0o660),
    ],
)
def test_a_file_is_opened_only_to_those_who_share_its_folder(tmp_path, folder, before, after):
    tmp_path.chmod(folder)
    (file := tmp_path / "new").touch()
    file.chmod(before)
    share(file)
    assert stat.S_IMODE(file.stat().st_mode) == after
