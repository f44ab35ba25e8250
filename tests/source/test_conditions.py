import pytest

from tests.source.helpers import needs_in

HELPERS = """
from packaging.version import Version
from cuda.bindings import driver
import cupy
try:
    import triton
    HAS_TRITON = True
except ImportError:
    triton = None
    HAS_TRITON = False
LEAST = 4
major, minor = torch.cuda.get_device_capability()
props = torch.cuda.get_device_properties(0)

def arch():
    a, b = torch.cuda.get_device_capability(0)
    return 10 * a + b

def is_hopper():
    if not torch.cuda.is_available():
        return False
    return torch.cuda.get_device_capability()[0] == 9

def driver_older_than(wanted):
    status, version = driver.cuDriverGetVersion()
    return version < wanted

def can_load(name):
    try:
        importlib.import_module(name)
    except ImportError:
        return False
    return True

def all_ampere():
    for index in range(torch.cuda.device_count()):
        if torch.cuda.get_device_capability(index) < (8, 0):
            return False
    return True
"""


def read(folder, condition, reason="no"):
    return needs_in(folder, f"{HELPERS}\n@pytest.mark.skipif({condition}, reason={reason!r})\ndef test_it(): pass")


@pytest.mark.parametrize(
    ("condition", "requirement"),
    [
        ("not torch.cuda.is_available()", "gpu_count >= 1"),
        ("torch.cuda.is_available()", "gpu_count == 0"),
        ("torch.cuda.device_count() < 2", "gpu_count >= 2"),
        ("torch.cuda.device_count() <= 1", "gpu_count >= 2"),
        ("LEAST > torch.cuda.device_count()", "gpu_count >= 4"),
        ("torch.cuda.device_count() != 8", "gpu_count == 8"),
        ("torch.cuda.device_count() < 48", "gpu_count >= 48"),
        ("not torch.cuda.is_available() or torch.cuda.device_count() < 3", "gpu_count >= 3"),
        ("cupy.cuda.runtime.getDeviceCount() < 2", "gpu_count >= 2"),
        ("torch.utils.get_device_count() < 2", "gpu_count >= 2"),
        ("torch.utils.compare_versions('torch', '<', '2.5')", "software.torch >= 2.5"),
        ("torch.cuda.get_device_capability() < (8, 9)", "compute_capability >= 8.9"),
        ("torch.cuda.get_device_capability() >= (10, 0)", "compute_capability < 10.0"),
        ("(major, minor) < (8, 6)", "compute_capability >= 8.6"),
        ("major != 10", "compute_capability >= 10.0 and compute_capability < 11.0"),
        ("props.major < 9", "compute_capability >= 9.0"),
        ("arch() < 89", "compute_capability >= 8.9"),
        ("arch() not in (80, 90)", "compute_capability == 8.0 or compute_capability == 9.0"),
        ("f'sm_{major}{minor}' == 'sm_120'", "compute_capability != 12.0"),
        ("int(cupy.cuda.Device().compute_capability) < 70", "compute_capability >= 7.0"),
        ("not is_hopper()", "compute_capability == 9.0"),
        ("not all_ampere()", "compute_capability >= 8.0"),
        ("props.total_memory < 40 * 1024**3", "gpu_memory_gb >= 40"),
        ("props.total_memory / 1e9 < 24", "gpu_memory_gb >= 24"),
        ("torch.cuda.mem_get_info()[1] >> 30 < 16", "gpu_memory_gb >= 16"),
        ("props.multi_processor_count < 68", "sm_count >= 68"),
        ("'H100' not in torch.cuda.get_device_name()", "gpu_model == H100"),
        ("not torch.cuda.can_device_access_peer(0, 1)", "p2p"),
        ("torch.version.hip is not None", "not accelerator.rocm"),
        ("driver_older_than(13010)", "cuda_driver >= 13.1"),
        ("Version(torch.version.cuda) < Version('12.4')", "cuda_toolkit >= 12.4"),
        ("tuple(map(int, torch.version.cuda.split('.'))) < (12, 8)", "cuda_toolkit >= 12.8"),
        ("Version(torch.__version__) < Version('2.10')", "software.torch >= 2.10"),
        ("sys.version_info < (3, 12)", "python >= 3.12"),
        ("not HAS_TRITON", "software.triton"),
        ("triton is None", "software.triton"),
        ("not can_load('h5py')", "software.h5py"),
        ("importlib.util.find_spec('flash_attn') is None", "software.flash_attn"),
        ("not shutil.which('nsys')", "software.nsys"),
        ("not importlib.util.find_spec('resource')", "os != windows"),
        ("sys.platform == 'win32'", "os != windows"),
        ("not sys.platform.startswith('linux')", "os == linux"),
        ("os.name != 'nt'", "os == windows"),
        ("platform.system().lower() == 'darwin'", "os != macos"),
        ("platform.machine() not in ('x86_64', 'AMD64')", "cpu_arch == x86_64"),
        ("os.geteuid() != 0", "root"),
        ("os.environ.get('RUN_BIG', '0') != '1'", "setting.run_big"),
        ("os.getenv('RUN_BIG', '').lower() not in ('true', 'yes')", "setting.run_big"),
        ("not int(os.getenv('RUN_BIG', 0))", "setting.run_big"),
        ("'CI' in os.environ", "not setting.ci"),
        ("not os.getenv('DISPLAY')", "display"),
        ("\"sys.platform == 'win32'\"", "os != windows"),
        ("True", "never"),
    ],
)
def test_a_condition_is_read_whatever_its_reason_says(tmp_path, condition, requirement):
    assert read(tmp_path, condition) == [requirement]


def test_a_condition_that_is_never_true_is_no_guard(tmp_path):
    assert read(tmp_path, "LEAST < 2") == []


def test_an_unread_condition_falls_back_on_its_reason(tmp_path):
    assert read(tmp_path, "not torch.mystery()", "needs NVLink") == ["nvlink"]
    assert read(tmp_path, "not torch.mystery()", "not here") == ["unknown"]


def test_a_conditional_skip_is_not_never_because_it_sounds_broken(tmp_path):
    assert read(tmp_path, "torch.mystery()", "broken, flaky") == ["unknown"]


def test_the_unread_half_of_a_condition_stays_in_doubt(tmp_path):
    assert read(tmp_path, "torch.cuda.device_count() < 2 or torch.mystery()") == ["gpu_count >= 2", "unknown?"]
    assert read(tmp_path, "torch.cuda.device_count() < 2 and torch.mystery()") == ["gpu_count >= 2?"]


def test_the_reason_can_explain_the_unread_half(tmp_path):
    found = read(tmp_path, "torch.cuda.device_count() < 2 or torch.mystery()", "needs NVLink")
    assert found == ["gpu_count >= 2 and nvlink"]


def test_a_doubt_about_another_makers_card_is_no_doubt(tmp_path):
    found = read(tmp_path, "not (major >= 9 or (torch.version.hip and torch.mystery()))")
    assert found == ["compute_capability >= 9.0 or accelerator.rocm"]


def test_a_flag_that_a_function_sets_later_is_not_a_constant(tmp_path):
    text = """
    READY = False
    def probe():
        global READY
        READY = torch.mystery()
    def test_it():
        if not READY:
            pytest.skip("no")
    """
    assert needs_in(tmp_path, text) == ["unknown"]


def test_a_flag_that_is_off_here_but_names_a_need_is_not_never(tmp_path):
    assert read(tmp_path, "LEAST == 4", "needs NVLink") == ["nvlink?"]


def test_a_variable_that_turns_tests_off_counts_only_when_it_is_the_one_guard(tmp_path):
    opt_out = "@pytest.mark.skipif(os.getenv('NO_GPU_TESTS'), reason='off')\n"
    two_gpus = "@pytest.mark.skipif(torch.cuda.device_count() < 2, reason='few')\n"
    assert needs_in(tmp_path, f"{opt_out}def test_it(): pass") == ["not setting.no_gpu_tests"]
    assert needs_in(tmp_path, f"{opt_out}{two_gpus}def test_it(): pass") == ["gpu_count >= 2"]


def test_a_variable_that_overrides_detection_is_left_out(tmp_path):
    assert read(tmp_path, "not (os.getenv('FORCE') or major >= 8)") == ["compute_capability >= 8.0"]


def test_removing_the_gpu_is_not_offered_as_a_way_past_an_unread_check(tmp_path):
    assert read(tmp_path, "torch.cuda.is_available() and torch.mystery()") == ["unknown"]


def test_a_condition_from_many_branches_is_given_in_short(tmp_path):
    text = """
    device = "cuda" if torch.cuda.is_available() else "xpu" if torch.xpu.is_available() else "cpu"
    if sys.version_info >= (3, 12):
        device = "mps" if torch.backends.mps.is_available() else device
    @pytest.mark.skipif(device == "cpu", reason="no")
    def test_it(): pass
    """
    (found,) = needs_in(tmp_path, text)
    assert sorted(found.split(" or ")) == [
        "(python >= 3.12 and accelerator.apple)",
        "accelerator.xpu",
        "gpu_count >= 1",
    ]


def test_another_makers_count_is_no_count_of_gpus(tmp_path):
    assert "gpu_count" not in str(read(tmp_path, "torch.xpu.device_count() < 2"))


def test_a_part_of_a_package_is_no_second_package(tmp_path):
    assert read(tmp_path, "not can_load('h5py')", "needs h5py.filters") == ["software.h5py"]


def test_a_switch_that_is_on_by_default_is_not_asked_for(tmp_path):
    found = read(tmp_path, "os.getenv('RUN_SMALL', '1') != '1' or torch.cuda.device_count() < 2")
    assert found == ["gpu_count >= 2"]


def test_numbers_are_sorted_too(tmp_path):
    assert read(tmp_path, "torch.cuda.device_count() < sorted([8, 2])[0]") == ["gpu_count >= 2"]


def test_an_inner_loop_keeps_the_break_of_the_outer_one(tmp_path):
    text = """
    def test_it():
        for attempt in [1]:
            if torch.cuda.device_count() >= 2:
                break
            while vendor.is_busy():
                pass
            pytest.skip("no")
    """
    assert needs_in(tmp_path, text) == ["gpu_count >= 2"]
