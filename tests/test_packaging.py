import shutil
import subprocess
import sys
import zipfile

from tests.conftest import ROOT


def test_the_wheel_holds_every_module_sample_and_asset(tmp_path):
    source = tmp_path / "source"
    skipped = shutil.ignore_patterns(".*", "__pycache__", "tests", "build", "*.egg-info")
    shutil.copytree(ROOT, source, ignore=skipped)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped = set(wheel.namelist())
    wanted = {
        f"explorer/{path.relative_to(source).as_posix()}".replace("explorer/explorer/", "explorer/")
        for pattern in ("explorer/**/*.*", "data/*.csv", "assets/*/*.[sp]*", "docs/*.md")
        for path in source.glob(pattern)
    }
    assert len(wanted) > 100 and "explorer/docs/README.md" in wanted
    assert wanted - shipped == set()
