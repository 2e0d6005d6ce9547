import harmonize
from tests.helpers import convert, table, write


def test_shared_ids_hold_for_a_later_delivery_and_for_lost_zeros(tmp_path):
    def delivered(name, rows):
        return convert(
            write(tmp_path / name, "pid,split,text\n" + "".join(f"{n},{split},{name[0]} {n}\n" for n, split in rows))
        )

    rows = [(n, "train") for n in ("1", "2", "3", "007")]
    ours, theirs = delivered("a/mall.csv", rows), delivered("b/street.csv", [(7, "test"), (9, "test")])
    first = harmonize.merge([ours, theirs], tmp_path / "first", ids="shared")
    later = table(harmonize.merge([first, delivered("a/mall.csv", [*rows, (9, "train")])], tmp_path / "later"))
    assert sorted(later.loc[later["split"] == "excluded", "text"]) == ["a 007", "a 9"]
