"""A release's pickled results still open, and are pickled again as plain data."""

import lzma
import pickle
import pickletools
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parent.parent / "samples"
KINDS = ("evaluation", "balance", "comparison", "exploitation")


@pytest.mark.parametrize(
    "file",
    [file for kind in KINDS for file in SAMPLES.glob(f"release-*/{kind}.pickle.xz")],
    ids=lambda file: f"{file.parent.name}-{file.name}",
)
def test_a_report_opens_whole(file, tmp_path, capsys):
    report = pickle.loads(lzma.decompress(file.read_bytes()))
    pickled = pickle.dumps(report)
    words = {text for _, text, _ in pickletools.genops(pickled) if isinstance(text, str)}
    assert {word for word in words if word.startswith("zodiac_env.")} == {"zodiac_env.migrations"}
    assert pickle.loads(pickled).to_dict() == report.to_dict()
    report.show()
    assert "Zodiac Clash" in capsys.readouterr().out
    report.save_csv(tmp_path / "a.csv")
    report.save_html(tmp_path / "a.html")
    report.save_plot(tmp_path / "a.svg")
    assert all(saved.stat().st_size for saved in tmp_path.iterdir())
