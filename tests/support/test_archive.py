import numpy as np
import pytest

from zodiac_env.support.archive import load_archive, save_archive
from zodiac_env.support.errors import ParseError


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_so_far_opens_and_says_which_it_is(tmp_path, version):
    save_archive(tmp_path / "a.npz", "policy", version, {}, {"w": np.arange(3)})
    metadata, arrays = load_archive(tmp_path / "a.npz", "policy", 2)
    assert (metadata["format_version"], arrays["w"].tolist()) == (version, [0, 1, 2])


@pytest.mark.parametrize("version", [0, 3, "1", None, [1]])
def test_any_other_version_is_refused(tmp_path, version):
    save_archive(tmp_path / "a.npz", "policy", version, {}, {})
    with pytest.raises(ParseError, match="reads up to version 2"):
        load_archive(tmp_path / "a.npz", "policy", 2)
