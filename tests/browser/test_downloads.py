"""A dataset that is not here yet, from a mirror on loopback."""

from tests.browser.conftest import mirrored
from tests.driver import serve


def test_a_download_goes_on_when_its_page_is_left(visit, tmp_path):
    with serve(mirrored("slow"), {"KNN_DATA_DIR": str(tmp_path)}) as server:
        visitor = visit("/?dataset=CIFAR-10", server)
        visitor.page.get_by_role("button", name="Download CIFAR-10 (1 MB)").click()
        visitor.sees("Downloading CIFAR-10")
        visitor.go("Choose k")
        visitor.sees("CIFAR-10 · 20 training / 4 test")
    assert [path.name for path in tmp_path.iterdir()] == ["cifar-10-python.tar.gz"]


def test_a_failed_download_says_which_file_to_put_where_and_can_be_tried_again(visit, tmp_path):
    with serve(mirrored("gone-once"), {"KNN_DATA_DIR": str(tmp_path)}) as server:
        visitor = visit("/explore?dataset=CIFAR-10", server)
        visitor.press("Download CIFAR-10 (1 MB)")
        visitor.sees("answered 404")
        visitor.sees(str(tmp_path / "cifar-10-python.tar.gz"))
        assert not list(tmp_path.iterdir())
        visitor.press("Download CIFAR-10 (1 MB)")
        visitor.sees("CIFAR-10 · 20 training / 4 test")
