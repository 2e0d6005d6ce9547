import os
import subprocess
import sys
import sysconfig
import zipfile

from tests.helpers import EXAMPLES, ROOT, run, table


def test_the_wheel_converts_from_any_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("softbio_harmonize-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # -S leaves out the editable install, so only the wheel can supply the package.
    paths = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    for arguments in (["convert", EXAMPLES / "captions.csv", "-o", "out"], ["report", "out", "-o", "report.html"]):
        subprocess.run(
            [sys.executable, "-S", "-m", "harmonize", *arguments], cwd=tmp_path, env={"PYTHONPATH": paths}, check=True
        )
    assert table(tmp_path / "out").loc[0, "torso_color"] == 1
    assert (tmp_path / "site/retrieval/presets/cpu.yaml").exists()


def test_a_missing_extra_is_named(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules.update(torch=None, ray=None)")
    without = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    assert "[retrieval]" in run("search", tmp_path, "--text", "a man", program="retrieval", status=2, **without).stderr
    assert (
        "[ray]"
        in run(
            "convert", EXAMPLES / "captions.csv", "-o", tmp_path / "a", "--engine", "ray", status=2, **without
        ).stderr
    )
    assert "20 rows" in run("convert", EXAMPLES / "captions.csv", "-o", tmp_path / "b", **without).stdout
