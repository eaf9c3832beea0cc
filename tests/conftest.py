import os
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

from support import samples
from support.tiers import mark_sweeps

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    # Offscreen, Qt finds none of Windows' fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
os.environ["MASUME_LANGUAGE"] = "en"
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"
# Without cached bytecode, each process that a test starts would spend seconds compiling the program.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# Shrinking a failing example can take minutes, so only `--hypothesis-profile=shrink` does it.
settings.register_profile(
    "seeded",
    phases=[Phase.explicit, Phase.generate],
    report_multiple_bugs=False,
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("MASUME_EXAMPLES", "60")),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "shrink", settings.get_profile("seeded"), phases=[Phase.explicit, Phase.generate, Phase.shrink]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--strict-samples",
        action="store_true",
        help="where ../shared/samples exists, fail each skipped test of a file that reads them",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    mark_sweeps(items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    reads_samples = getattr(item.module, "sample", None) is samples.sample
    if report.skipped and reads_samples and item.config.option.strict_samples and samples.SAMPLES.is_dir():
        report.outcome = "failed"
        report.longrepr = f"The samples are there, but this test did not run. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def own_settings_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MASUME_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def no_stray_log_lines(caplog):
    yield
    assert not caplog.get_records("call")
