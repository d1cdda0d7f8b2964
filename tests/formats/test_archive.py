import os
import stat
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.errors import PackageError
from judge.packages import archive
from judge.packages.archive import read_files, unpack
from judge.packages.paths import files_below

LINK = stat.S_IFLNK | 0o777


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def pack(tmp_path):
    def pack(members, method=zipfile.ZIP_DEFLATED):
        path = tmp_path / "sum.zip"
        with zipfile.ZipFile(path, "w") as file:
            for name, value in members.items():
                content, mode = value if isinstance(value, tuple) else (value, 0o644)
                info = zipfile.ZipInfo(name)
                info.external_attr = mode << 16
                file.writestr(info, content, method)
        return path

    return pack


def rename_member(path, name: bytes):
    """Gives the member called XX… a name in raw bytes, without the flag that says UTF-8."""
    path.write_bytes(path.read_bytes().replace(b"X" * len(name), name))
    return path


def test_macos_wrapping_and_metadata_are_dropped(pack):
    path = pack({"a/": "", "a/1.in": "1", "a/.DS_Store": "", "a/._1.in": "", "__MACOSX/a/._1.in": ""})
    folder = unpack(path)
    assert (folder.name, os.listdir(folder)) == ("a", ["1.in"])  # noqa: PTH208
    assert unpack(path, keep_top_folder=True) == folder.parent


def test_windows_separators_and_metadata(pack):
    folder = unpack(pack({"data\\": "", "data\\1.in": "1", "data\\Thumbs.db": "", ".timelimit": "2"}))
    assert (folder.name, list(files_below(folder))) == ("sum", ["data/1.in"])
    assert (folder / ".timelimit").read_text() == "2"


def test_executable_bits_and_inside_links_are_kept(pack):
    folder = unpack(pack({"run": ("", 0o104755), "a/1.in": "7", "b/1.in": ("../a/1.in", LINK)}))
    assert stat.S_IMODE((folder / "run").stat().st_mode) == 0o755
    assert (folder / "b/1.in").read_text() == "7"


def test_names_from_macos_are_composed(pack):
    raw = unicodedata.normalize("NFD", "김철수.py").encode()
    assert list(files_below(unpack(rename_member(pack({"X" * len(raw): ""}), raw)))) == ["김철수.py"]


def test_legacy_names_are_escaped_or_refused(pack):
    path = rename_member(pack({"XXXXX": ""}), "김.py".encode("cp949"))
    assert list(files_below(unpack(path))) == ["%b1%e8.py"]
    with pytest.raises(PackageError, match="not UTF-8"):
        unpack(path, strict_names=True)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"../x": ""}, "leads out"),
        ({"a\\..\\..\\x": ""}, "leads out"),
        ({"/x": ""}, "leads out"),
        ({"C:\\x": ""}, "leads out"),
        ({"link": ("../../x", LINK)}, "link: leads out"),
        ({".hidden/link": ("../../x", LINK)}, "link: leads out"),
        ({"a/up": ("..", LINK), "b": ("a/up/..", LINK)}, "b: leads out"),
        ({"link": ("a", LINK), "link/x": ""}, "both a folder and a file"),
        ({"x": "", "./x": ""}, "twice"),
        ({"a/" * 40 + "x": ""}, "nest"),
        ({"x" * 300: ""}, "longer"),
    ],
)
def test_unsafe_members_are_refused_with_nothing_left(pack, home, members, cause):
    with pytest.raises(PackageError, match=cause):
        unpack(pack({"fine": "1", **members}))
    assert not list(home.glob("cache/packages/*"))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_EXPANDED_MIB", 1, "expands to"),
        ("ANY_RATIO_UP_TO_MIB", 1, "expands to"),
        ("MAX_MEMBERS", 1, "2 files"),
    ],
)
def test_limits_are_checked_before_writing(pack, home, monkeypatch, limit, value, cause):
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(PackageError, match=cause):
        unpack(pack({"a": bytes(2 << 20), "b": ""}))
    assert not home.exists()


def test_unbounded_methods_and_damage_are_refused(pack, home):
    with pytest.raises(PackageError, match="Deflate"):
        unpack(pack({"a": "1"}, zipfile.ZIP_BZIP2))
    path = pack({"a": "payload"}, zipfile.ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"payload", b"damaged"))
    with pytest.raises(PackageError, match="not a readable zip"):
        unpack(path)
    assert not list(home.glob("cache/packages/*"))


def test_files_read_into_memory_have_the_names_of_unpacked_ones(pack):
    raw = unicodedata.normalize("NFD", "김.py").encode()
    members = {"a/b/" + "X" * len(raw): "12", "a\\b\\c\\d.py": "3", "a\\b\\Thumbs.db": "4", "a\\b\\": ""}
    path, sizes = rename_member(pack(members), raw), []
    files = read_files(path.read_bytes(), lambda *size: sizes.append(size))
    assert (files, sizes) == ({"김.py": b"12", "c/d.py": b"3"}, [(2, 3)])
    assert files.keys() == files_below(unpack(path)).keys()


@pytest.mark.parametrize(
    ("members", "cause"),
    [({"x": "", "./x": ""}, "twice"), ({"x": "", "y": ("x", LINK)}, "y: is a link"), ({"../x": ""}, "leads")],
)
def test_reading_into_memory_refuses_what_is_not_plain_files(pack, members, cause):
    with pytest.raises(PackageError, match=cause):
        read_files(pack(members).read_bytes(), max)


def test_the_cache_goes_by_content_and_is_safe_to_share(pack):
    path = pack({f"{number}.in": "1" for number in range(50)})
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(unpack, [path] * 4))
    assert len(files_below(folder)) == 50
    assert (unpack(pack({"0.in": "2"})) / "0.in").read_text() == "2"


def test_submitted_work_is_refused_by_its_declared_size(pack, home):
    with pytest.raises(PackageError, match="larger than 1 MiB when unpacked"):
        unpack(pack({"main.py": "", "table.bin": bytes(2 << 20)}), max_mib=1)
    assert not list(home.glob("cache/packages/*"))


def test_a_tools_folder_does_not_make_submitted_work_too_large(pack):
    zipped = pack({"main.py": "", "venv/lib.so": bytes(2 << 20)})
    assert list(files_below(unpack(zipped, max_mib=1))) == ["main.py"]
    assert len(files_below(unpack(zipped))) == 2


def test_unpacking_evicts_what_is_long_unused(pack, home):
    old = unpack(pack({"1.in": "old"}))
    (home / "config.yaml").write_text("cache_limit_mib: 0")
    for path in home.rglob("*"):
        os.utime(path, (0, 0))
    new = unpack(pack({"1.in": "new"}))
    assert (old.exists(), new.exists()) == (False, True)
