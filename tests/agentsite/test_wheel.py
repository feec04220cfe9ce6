import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_carries_every_template_and_static_file_and_serves_them(own_site, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    installed = tmp_path / "installed"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
        wheel.extractall(installed)

    def files(folder):
        return {str(path.relative_to(ROOT)) for path in (ROOT / folder).rglob("*") if path.is_file()}

    assert {f"agentsite/{name}" for name in files("templates")} | files("threads/static") <= names

    # Only the unpacked wheel's copy of the template says this.
    (installed / "agentsite/templates/accounts/login.html").write_text("from the wheel")
    own_site.settings["PYTHONPATH"] = installed
    assert own_site.start().fetch("/accounts/login/").text == "from the wheel"
